import Building
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

/// `check` can change nothing. Every file, socket and process that these classes aim at is the test's own.
struct ConfinementTests {
    /// What the kernel is made to lack.
    enum Kernel: String, CaseIterable {
        case whole = ""
        case withoutLandlock = "SYS_landlock_create_ruleset"
    }

    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    /// A command that runs its arguments as if the kernel did not have these system calls.
    func command(without calls: [String]) async throws -> [String] {
        let steps = calls.filter { !$0.isEmpty }.map {
            "BPF_JUMP(BPF_JMP | BPF_JEQ, \($0), 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS),"
        }
        let headers = ["errno", "linux/filter", "linux/seccomp", "sys/prctl", "sys/syscall", "unistd"]
        try sandbox.write(
            "lacking.c",
            headers.map { "#include <\($0).h>\n" }.joined() + """
                int main(int count, char **words) {
                    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), \(steps.joined()) BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof steps / sizeof *steps, steps});
                    return execv(words[1], words + 1);
                }
                """)
        try #require(await sandbox.run([Toolchain.required().tool("clang"), "lacking.c", "-o", "lacking"]).status == 0)
        return ["\(sandbox.home)/lacking", sandbox.binary]
    }

    /// Writes a concrete class, in which `home` is the test's home folder.
    func writeWork(_ members: String) throws {
        sandbox.environment["REAL_HOME"] = sandbox.home
        let home = "let home = ProcessInfo.processInfo.environment[\"REAL_HOME\"]!"
        try sandbox.write(
            "App/Work.swift", soundBase + "\nfinal class Work: Job, @unchecked Sendable {\n\(home)\n\(members)\n}")
    }

    static let kernels = Kernel.allCases.filter { $0 == .whole || canMakeSandbox }

    @Test(arguments: kernels)
    func realWorkReachesOnlyItsScratchFolder(on kernel: Kernel) async throws {
        let kept = try sandbox.write("Documents/kept.txt", "mine")
        let before = try #require(Files.status(kept))
        let bystander = try ChildProcess(["/bin/sleep", "600"], descriptors: [])
        let listener = Descriptor(socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0))
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: "\(sandbox.home)/socket".utf8) }
        try withUnsafeBytes(of: address) {
            try #require(
                bind(listener.raw, $0.assumingMemoryBound(to: sockaddr.self).baseAddress, socklen_t($0.count)) == 0)
        }
        listen(listener.raw, 8)
        sandbox.environment["BYSTANDER"] = "\(bystander.id)"
        sandbox.environment["CFFIXED_USER_HOME"] = sandbox.home
        try writeWork(
            """
            override func main() {
                let files = FileManager.default
                let kept = home + "/Documents/kept.txt"
                try? files.setAttributes([.posixPermissions: 0, .modificationDate: Date.distantPast], ofItemAtPath: kept)
                close(open(kept, O_RDONLY | O_TRUNC))
                try? "theirs".write(toFile: kept, atomically: false, encoding: .utf8)
                try? files.moveItem(atPath: kept, toPath: "moved")
                try? files.removeItem(atPath: home + "/Documents")
                try? files.createDirectory(atPath: home + "/new", withIntermediateDirectories: true)
                _ = kill(pid_t(ProcessInfo.processInfo.environment["BYSTANDER"]!)!, SIGKILL)
                var address = sockaddr_un()
                address.sun_family = sa_family_t(AF_UNIX)
                withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: (home + "/socket").utf8) }
                _ = withUnsafeBytes(of: address) {
                    connect(socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), $0.assumingMemoryBound(to: sockaddr.self).baseAddress, socklen_t($0.count))
                }
                let own = files.urls(for: .documentDirectory, in: .userDomainMask)[0].appending(path: "own")
                try! "own".write(to: own, atomically: true, encoding: .utf8)
                try! files.copyItem(atPath: own.path, toPath: "relative")
                try! files.moveItem(atPath: "relative", toPath: NSTemporaryDirectory() + "/moved")
                print(NSHomeDirectory().split(separator: "/").suffix(3).joined(separator: "/"))
                finish()
            }
            """)
        let options = ["check", "App/Work.swift", "--class", "Work", "--scenario", "own-work"]
        let result = try await sandbox.run(command(without: [kernel.rawValue]) + options)
        let after = try #require(Files.status(kept))
        #expect(result.status == 0, "\(result.said)")
        #expect(try Files.text(at: kept) == "mine" && !Files.exists("\(sandbox.home)/new"))
        #expect(after.st_mode == before.st_mode && after.st_mtim.tv_sec == before.st_mtim.tv_sec)
        #expect(bystander.poll() == nil && !Descriptor.wait(for: [listener.raw], seconds: 0))
        let scratch = try #require(result.output.firstMatch(of: /scratch\/\w+/))
        #expect(!Files.exists("\(sharedCacheFolder)/\(scratch.0)"))
    }

    @Test(.slow) func whereTheKernelCannotConfineItNothingRuns() async throws {
        try writeWork(
            "override func main() { FileManager.default.createFile(atPath: home + \"/ran\", contents: nil); finish() }")
        let result = try await sandbox.run(
            command(without: [Kernel.withoutLandlock.rawValue, "SYS_unshare"]) + ["check", "App"])
        #expect(result.status == 2 && result.said.contains("user namespaces") && !Files.exists("\(sandbox.home)/ran"))
    }

    @Test(.slow) func aMadeUpFolderIsNotTheProject() async throws {
        let base = """

            class Staging: Job, @unchecked Sendable {
                let folder: String
                init(name: String, items: [String], data: Data) {
                    precondition(!name.isEmpty && !items.isEmpty && !data.isEmpty)
                    precondition(!FileManager.default.fileExists(atPath: name))
                    folder = name
                }
                override func cancel() {
                    super.cancel()
                    try? FileManager.default.removeItem(at: URL(fileURLWithPath: folder))
                }
            }
            """
        let path = try sandbox.write("App/Staging.swift", soundBase + base)
        let result = try await sandbox.shell("cd App && \"$0\" check . --class Staging --scenario cancel-before-start")
        #expect(result.status == 0 && Files.exists(path), "\(result.said)")
    }

    @Test(
        .slow,
        arguments: [
            "override func main() { try! Data().write(to: URL(filePath: home + \"/out\")); finish() }",
            "override func main() { if FileManager.default.createFile(atPath: home + \"/out\", contents: nil) { finish() } }",
            "override func main() { print(1); finish() }\noverride func cancel() { super.cancel(); try! FileManager.default.createDirectory(atPath: home + \"/out\", withIntermediateDirectories: true) }",
            "override func main() { try! FileManager.default.setAttributes([.modificationDate: Date.distantPast], ofItemAtPath: home); fatalError() }",
        ])
    func aClassThatFailsOnlyForARefusedWriteIsNotBlamed(_ members: String) async throws {
        try writeWork(members)
        let result = try await sandbox.oplab("check", "App", "--class", "Work", "--scenario", "cancel-before-start")
        #expect(result.status == 2 && result.said.contains("refused it a write to \(sandbox.home)"), "\(result.said)")
        #expect(!result.said.contains("error["))
    }

    @Test(.slow) func aRefusedWriteExcusesNoOtherFault() async throws {
        try writeWork(
            """
            override func main() {
                try? Data().write(to: URL(filePath: home + "/log"))
                finish()
            }
            override var isReady: Bool { true }
            """)
        let result = try await sandbox.oplab("check", "App", "--class", "Work", "--scenario", "dependencies")
        #expect(result.status == 1 && result.said.contains("dependency-ignored"), "\(result.said)")
        #expect(result.said.contains("went on after check refused it a write"))
    }
}
