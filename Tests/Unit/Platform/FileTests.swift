import Glibc
import Messages
import Platform
import Testing

@testable import TestSupport

struct FileTests {
    let sandbox: Sandbox
    let path: String

    init() throws {
        sandbox = try Sandbox()
        path = try sandbox.write("file", "old")
    }

    @Test(arguments: [0o600, 0o640, 0o755] as [mode_t])
    func writingKeepsTheMode(_ mode: mode_t) throws {
        chmod(path, mode)
        try Files.write("new", to: path)
        #expect(try Files.text(at: path) == "new" && permissions(of: path) == mode)
    }

    @Test func aReadOnlyFileIsRefused() throws {
        chmod(path, 0o444)
        #expect(thrown(Failure.self) { try Files.write("new", to: path) }?.cause.contains("read-only") == true)
        #expect(try Files.text(at: path) == "old" && Files.names(in: sandbox.home) == ["file"])
    }

    @Test(
        arguments: [
            [0x61, 0xE9, 0x62], [0x61, 0, 0x62, 0], [0, 0x61, 0, 0x62], [0xFF, 0xFE, 0, 0, 0x61, 0, 0, 0],
            [0xFF, 0xFE, 0x61],
        ] as [[UInt8]])
    func anyOtherEncodingIsRefusedWithItsCause(_ bytes: [UInt8]) throws {
        try Files.write(bytes, to: path)
        #expect(thrown(Failure.self) { try Files.text(at: path) }?.cause.contains("not text in UTF-8") == true)
    }

    @Test func everyLineEndingBecomesOneNewline() throws {
        #expect(try Files.text(of: Array("a\r\n\r\nb\r\rc\n\u{301}\r".utf8), from: "pipe") == "a\n\nb\n\nc\n\u{301}\n")
    }

    @Test func aLockKeepsEveryChange() throws {
        try Files.write("", to: path)
        _ = try parallelMap(Array(0..<4), width: 4) { [path] _ in
            for _ in 0..<10 {
                try FileLock.holding(path) { try Files.write(Files.text(at: path) + "x", to: path, durably: false) }
            }
        }
        #expect(try Files.text(at: path).count == 40 && Files.names(in: sandbox.home) == ["file"])
    }

    /// A holder in another container shows no `flock` here, and only touches the lock's file.
    @Test func aLockHoldsWithoutTheKernelsHelpUntilItIsAbandoned() throws {
        let lock = try sandbox.write(".oplab-file.lock", "")
        let touching = Cancellation(alsoWhen: { utimes(lock, nil) != 0 })
        _ = Cancellation.$current.withValue(touching) {
            #expect(throws: FileLock.Taken.self) { try FileLock(for: path, patience: 0) }
        }
        try FileLock.holding(path, patience: 0) {}
        #expect(!Files.exists(lock))
    }
}
