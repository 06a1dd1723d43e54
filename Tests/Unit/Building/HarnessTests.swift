import Foundation
import Platform
import Testing
import Trace

@testable import Building
@testable import TestSupport

struct HarnessTests {
    @Test(.slow) func aHarnessIsCompiledAgainOnlyWhenADeclarationChanges() async throws {
        let sandbox = try Sandbox()
        await sandbox.takeTurn()
        let cache = Cache(folder: sharedCacheFolder)
        // Other tests share the cache, and only this one's harnesses call a function of this name.
        let name = "own" + UUID().uuidString.filter { $0 != "-" }.lowercased()
        var counts: [Int] = []
        for own in ["func \(name)() {}", "func \(name)() { print(1) }", "func \(name)(a: Int = 0) {}"] {
            let sources = [SourceFile(name: "own.swift", text: own), SourceFile(name: "use.swift", text: "\(name)()")]
            var program = Program(title: "own.swift", sources: sources)
            program.ownFileCount = 1
            _ = try Builder(cache: cache).build(program)
            let objects = Files.names(in: cache.folder).filter { $0.hasPrefix("harness-") }
                .compactMap { FileManager.default.contents(atPath: "\(cache.folder)/\($0)/main.swift.o") }
            counts.append(objects.count { $0.range(of: Data(name.utf8)) != nil })
        }
        #expect(counts == [1, 1, 2])
    }
}
