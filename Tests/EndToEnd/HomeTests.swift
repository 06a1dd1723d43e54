import Glibc
import Platform
import Testing
import Trace

@testable import TestSupport

/// A program's home is its own, and oplab's own folders are its user's alone.
struct HomeTests {
    static let writingEverywhere = """
        import Foundation
        let files = FileManager.default
        let folders = [
            URL.documentsDirectory, files.urls(for: .cachesDirectory, in: .userDomainMask)[0], files.temporaryDirectory,
            try files.url(for: .applicationSupportDirectory, in: .userDomainMask, appropriateFor: nil, create: false),
            try files.url(for: .libraryDirectory, in: .userDomainMask, appropriateFor: nil, create: false),
            files.urls(for: .libraryDirectory, in: .userDomainMask)[0], URL(filePath: NSHomeDirectory()),
            URL(filePath: NSSearchPathForDirectoriesInDomains(.libraryDirectory, .userDomainMask, true)[0]),
        ]
        print(folders.contains { files.fileExists(atPath: $0.path + "/note") } ? "used" : "new")
        for folder in folders { try Data().write(to: folder.appending(path: "note")) }
        """
    static let written = ["", "/Documents", "/Library", "/Library/Caches", "/Library/Application Support", "/tmp"]

    let sandbox: Sandbox
    var homes: [String] { Files.names(in: "\(sandbox.home)/state/oplab/homes") }

    init() throws { sandbox = try Sandbox() }

    @Test func eachRunHasANewHomeWhichIsKeptAndNamedIfItWasWrittenTo() async throws {
        try sandbox.write(".config/user-dirs.dirs", "XDG_DOCUMENTS_DIR=\"\(sandbox.home)/Documents\"\n")
        try Files.makeFolder("\(sandbox.home)/Documents")
        sandbox.environment["XDG_CONFIG_HOME"] = "\(sandbox.home)/.config"
        #expect(try await sandbox.trace("print(1)").ending.home == nil && homes.isEmpty)
        for _ in 1...2 {
            let trace = try await sandbox.trace(Self.writingEverywhere)
            let home = try #require(trace.ending.home)
            #expect(trace.printed == ["new"] && Self.written.allSatisfy { Files.exists("\(home)\($0)/note") })
        }
        #expect(homes.count == 2 && Files.names(in: "\(sandbox.home)/Documents").isEmpty)
    }

    @Test func anOldHomeIsRemovedOnlyIfItHasNoFiles() async throws {
        try sandbox.write("state/oplab/homes/used/Documents/note", "")
        try Files.makeFolder("\(sandbox.home)/state/oplab/homes/unused/Documents")
        _ = try await sandbox.shell("touch -d '1 year ago' state/oplab/homes/*")
        _ = try await sandbox.trace("print(1)")
        #expect(homes == ["used"])
    }

    @Test func aHomeThatTheUserChoseIsHonoured() async throws {
        sandbox.environment["CFFIXED_USER_HOME"] = "chosen"
        for expected in ["new", "used"] {
            #expect(try await sandbox.trace(Self.writingEverywhere).printed == [expected])
        }
        #expect(Self.written.allSatisfy { Files.exists("\(sandbox.home)/chosen\($0)/note") } && homes.isEmpty)
    }

    @Test(.slow, arguments: ["run", "explore", "repl", "exercise"])
    func oplabSaysWhereTheFilesAre(_ command: String) async throws {
        let writing = "FileManager.default.createFile(atPath: NSHomeDirectory() + \"/Documents/note\", contents: nil)"
        let result: Sandbox.Result
        switch command {
        case "repl": result = try await sandbox.oplab("repl", input: writing)
        case "exercise":
            let solution = try Files.text(at: "\(releasedPack)/01-mine/exercises/double/solution.swift")
            let answer = try sandbox.write(
                "answer", solution.swapping("result = input", for: "\(writing); result = input"))
            sandbox.environment["EDITOR"] = "cp '\(answer)'"
            result = try await sandbox.oplab("--lessons", releasedPack, "open", "mine/double", input: "edit\n")
        default:
            let source = "import Foundation\nOperationQueue().addOperation { \(writing); print(NSHomeDirectory()) }"
            result = try await sandbox.oplab(command, sandbox.write("a.swift", source))
        }
        try #require(result.status == 0 && homes.count == 1, "\(result.said)")
        #expect(result.said.ranges(of: "are in ~/state/oplab/homes/\(homes[0])").count == 1, "\(result.said)")
        #expect(Files.exists("\(sandbox.home)/state/oplab/homes/\(homes[0])/Documents/note"))
    }

    @Test(arguments: [true, false])
    func theStateAndTheCacheArePrivate(_ wereThere: Bool) async throws {
        let (state, cache) = ("\(sandbox.home)/state/oplab", "\(sandbox.home)/cache/oplab")
        sandbox.environment["XDG_CACHE_HOME"] = Files.folder(of: cache)
        if wereThere {
            chmod(try sandbox.write("state/oplab/history", "secret\n"), 0o644)
            try Files.makeFolder(cache)
            for folder in [state, cache] { chmod(folder, 0o755) }
        }
        _ = try await sandbox.oplab()
        #expect([state, cache, sandbox.progressPath].map(permissions) == [0o700, 0o700, 0o600])
        #expect(permissions(of: "\(state)/history") == (wereThere ? 0o600 : nil))
    }
}
