import Foundation
import Platform
import Testing

@testable import Building
@testable import TestSupport

struct CacheTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func theCacheIsPrunedFromItsOldestEnd() throws {
        for (age, name) in ["program-new", "program-old"].enumerated() {
            try sandbox.write("cache/\(name)/program.so", String(repeating: "x", count: 100_000))
            try FileManager.default.setAttributes(
                [.modificationDate: Date() - Double(age) * 100], ofItemAtPath: "\(sandbox.home)/cache/\(name)")
        }
        Cache(folder: "\(sandbox.home)/cache").prune(to: 150_000)
        #expect(Files.names(in: "\(sandbox.home)/cache") == ["program-new"])
    }

    @Test func aSharedLockKeepsOutOnlyAnExclusiveOne() throws {
        let path = "\(sandbox.home)/lock"
        // A wait for the lock ends at once under a cancellation that has been made.
        try Cancellation.$current.withValue(Cancellation(alsoWhen: { true })) {
            try withCacheLock(path, shared: true) {
                try withCacheLock(path, shared: true) {}
                #expect(throws: Interruption.self) { try withCacheLock(path) {} }
            }
        }
    }
}
