import Foundation
import Platform
import Testing

@testable import TestSupport

/// Holds ProbeCore's C files to the order that internal.h states, so that they cannot come to depend on each other.
struct ProbeLayerTests {
    let folder = "\(repository)/Sources/Child/ProbeCore"
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    /// The names in the indented list at the top of internal.h, lowest first.
    func statedOrder() throws -> [String] {
        let lines = try Files.text(at: "\(folder)/internal.h").split(separator: "\n")
        let list = lines.prefix { $0.hasPrefix("//") }.filter { $0.hasPrefix("//     ") }
        return list.flatMap { line in line.dropFirst(2).split(separator: " ").map { String($0) } }
    }

    /// The global symbols of a C file's object, narrowed by one of nm's options.
    func symbols(of file: String, _ option: String) async throws -> Set<String> {
        let object = "\(productsFolder)/ProbeCore.build/\(file).c.o"
        let result = try await sandbox.run(["/usr/bin/env", "nm", "--extern-only", "--portability", option, object])
        try #require(result.status == 0, "\(result.errors)")
        return Set(result.output.split(separator: "\n").map { line in String(line.prefix { $0 != " " }) })
    }

    @Test func theOrderNamesEveryFileOnce() throws {
        let stated = try statedOrder().map { "\($0).c" }.sorted()
        let present = Files.names(in: folder).filter { $0.hasSuffix(".c") }.sorted()
        #expect(stated == present)
    }

    @Test(.slow) func noFileUsesOneAboveIt() async throws {
        var usedBelow: [(file: String, symbols: Set<String>)] = []
        var ownSymbols: Set<String> = []
        for file in try statedOrder() {
            // Leaves out functions such as `open`, which a library defines and the probe only stands in front of.
            let defined = try await symbols(of: file, "--defined-only").filter { dlsym(nil, $0) == nil }
            for lower in usedBelow {
                let used = lower.symbols.intersection(defined).sorted()
                #expect(used.isEmpty, "\(lower.file).c uses \(used) from \(file).c, which is above it")
            }
            ownSymbols.formUnion(defined)
            usedBelow.append((file, try await symbols(of: file, "--undefined-only")))
        }
        #expect(ownSymbols.contains("probe_emit"), "The probe's own symbols were left out, so nothing was checked")
    }
}
