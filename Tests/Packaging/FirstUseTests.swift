import Building
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

/// Whether a test may mount file systems in a namespace of its own.
private let canMount =
    (try? ChildProcess.run(["/bin/sh", "-c", "unshare --map-root-user --mount mount -t tmpfs none /tmp"]).succeeded)
    == true

/// What can go wrong on a machine where oplab has built nothing yet. Each test starts from an empty cache.
struct FirstUseTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func aDamagedCacheOrAChangedCompilerRebuilds() async throws {
        let cache = "\(sandbox.home)/cache/oplab"
        sandbox.environment["XDG_CACHE_HOME"] = Files.folder(of: cache)
        let path = try sandbox.write("a.swift", "print(\"ran\")")
        #expect(try await sandbox.oplab("run", path).status == 0)
        #expect(try await sandbox.shell("find cache -type f -size +4k -exec truncate -s 1000 {} +").status == 0)
        #expect(try await sandbox.oplab("run", path).status == 0)

        let real = try #require(Toolchain.installed).root
        let copy =
            "mkdir -p other/bin; ln -s '\(real)/lib' other/lib; ln -s '\(real)'/bin/* other/bin; rm other/bin/swiftc"
        #expect(
            try await sandbox.shell(
                copy
                    + "; printf '#!/bin/sh\\nexec \(real)/bin/swiftc \"$@\"\\n' >other/bin/swiftc; chmod +x other/bin/swiftc"
            ).status == 0)
        sandbox.environment["PATH"] = "\(sandbox.home)/other/bin:" + (Environment.value("PATH") ?? "")
        #expect(try await sandbox.oplab("run", path).status == 0)
        #expect(Files.names(in: cache).count { $0.hasPrefix("program-") } == 2)
    }

    @Test func compilesThatShareADamagedModuleCacheAllSucceed() async throws {
        sandbox.environment["XDG_CACHE_HOME"] = "\(sandbox.home)/cache"
        #expect(try await sandbox.oplab("run", sandbox.write("a.swift", "print(\"ran\")")).status == 0)
        #expect(
            try await sandbox.shell("find cache/oplab/module-cache -type f -exec truncate -s 1000 {} +").status == 0)
        let script = "for n in 1 2 3; do cp a.swift $n.swift; \"$0\" run $n.swift & done; wait"
        #expect(try await sandbox.shell(script).output.ranges(of: "│ ran").count == 3)
    }

    /// The command lines of the living processes that work in a folder under this test's home.
    func processesInHome() -> [String] {
        let home = Files.resolve(sandbox.home)
        return Files.names(in: "/proc").compactMap { Int($0) }.compactMap { id in
            guard let folder = try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/\(id)/cwd"),
                folder.hasPrefix(home + "/"), isAlive(id)
            else { return nil }
            return String(decoding: (try? Files.bytes(at: "/proc/\(id)/cmdline")) ?? [], as: UTF8.self)
        }
    }

    @Test(arguments: [SIGKILL, SIGTERM, SIGINT])
    func theCompilerDoesNotOutliveOplab(_ signal: Int32) async throws {
        sandbox.environment["XDG_CACHE_HOME"] = "\(sandbox.home)/cache"
        sandbox.environment["TMPDIR"] = sandbox.home
        await sandbox.takeTurn()
        let child = try ChildProcess(
            [sandbox.binary, "run", sandbox.write("a.swift", "print(1)")], environment: sandbox.environment,
            descriptors: [nil, nil, nil])
        try await waitUntil("the driver starts a job") { processesInHome().contains { $0.contains("\0-frontend\0") } }
        kill(child.id, signal)
        try await waitUntil("all are gone") { child.poll() != nil && processesInHome().isEmpty }
        // A job that was left to finish would have written its object file.
        let files = try FileManager.default.subpathsOfDirectory(atPath: sandbox.home)
        #expect(files.filter { $0.hasSuffix(".o") && $0.contains("OplabProbe") } == [])
    }

    /// Runs a script with an empty file system at `disk`, which only that script sees.
    func shell(_ script: String, mounting options: String) async throws -> Sandbox.Result {
        try await sandbox.run([
            try #require(Environment.find("unshare")), "--map-root-user", "--mount", "/bin/sh", "-c",
            "mkdir -p disk && mount -t tmpfs -o \(options) none disk && \(script)", sandbox.binary,
        ])
    }

    @Test(.enabled(if: canMount)) func aReadOnlyHomeIsNamedWithWhatToSet() async throws {
        sandbox.environment["HOME"] = "\(sandbox.home)/disk"
        sandbox.environment["XDG_STATE_HOME"] = ""
        let lesson = try await shell("printf 'skip\\nedit\\n' | \"$0\" open 1.1", mounting: "ro").said
        #expect(lesson.contains("Read-only file system") && !lesson.contains("No such file"))
        #expect(lesson.contains("Set XDG_STATE_HOME") && lesson.contains("Set OPLAB_WORK"))
        let run = try await shell("XDG_CACHE_HOME= TMPDIR=$HOME \"$0\" run 1.2", mounting: "ro").said
        #expect(run.contains("Read-only file system") && run.contains("Set XDG_CACHE_HOME"))
    }

    @Test(.enabled(if: canMount)) func aNoexecCacheIsAvoidedOrNamed() async throws {
        sandbox.environment["XDG_CACHE_HOME"] = "\(sandbox.home)/disk"
        try sandbox.write("a.swift", "print(1)")
        let refused = try await shell("TMPDIR=$HOME/disk \"$0\" run a.swift", mounting: "noexec")
        #expect(refused.status == 2 && refused.said.contains("noexec") && refused.said.contains("Set XDG_CACHE_HOME"))
        #expect(try await shell("TMPDIR=$HOME \"$0\" run a.swift", mounting: "noexec").said.contains("Completed in"))
    }
}
