import Foundation
import HTTP
import Platform
import Processes
import Testing

@testable import TestSupport

// What a learner's program can and cannot do in a room. Each file and listener that one reaches for is the test's own.
extension RoomTests {
    /// The start of a program that says what it could do.
    var trying: String {
        """
        import Foundation
        func report(_ what: String, _ worked: Bool) { print(what + (worked ? "=yes" : "=no")) }
        func canWrite(_ path: String, megabytes: Int = 0) -> Bool {
            defer { unlink(path) }
            let file = open(path, O_WRONLY | O_CREAT, 0o600)
            defer { close(file) }
            let block = [UInt8](repeating: 1, count: 1 << 20)
            return file >= 0 && (0..<megabytes).allSatisfy { _ in write(file, block, block.count) == block.count }
        }

        """
    }

    /// What a program that begins with `trying` reported.
    func reports(of source: String, by learner: Visitor) async throws -> [String] {
        try await learner.save(trying + source, at: "mine/first")
        try await learner.enter(":run --timeout 120")
        return learner.everything.matches(of: />(\w+=(?:yes|no))</).map { String($0.1) }
    }

    @Test(.slow) func aProgramReachesNoHostFileNoOtherLearnerAndNoNetwork() async throws {
        sandbox.environment["PRIVATE"] = "of the instructor"
        let room = try await openRoom()
        let other = try await room.learner(named: "Bo")
        let making = "report(\"made\", FileManager.default.createFile(atPath: \"/tmp/of-bo\", contents: nil))"
        #expect(try await reports(of: making, by: other) == ["made=yes"])
        let hostFile = try sandbox.write("private.txt", "")
        let listener = try Listener(host: "127.0.0.1", port: 0)
        _ = try Connection(port: listener.port)
        let source = """
            report("root", getuid() == 0)
            report("variable", getenv("PRIVATE") != nil)
            report("host", access("\(hostFile)", F_OK) == 0 || access("\(sandbox.home)/room", F_OK) == 0)
            report("other", access("/tmp/of-bo", F_OK) == 0)
            report("server", access("/proc/\(room.process.id)/cmdline", F_OK) == 0)
            report("cache", canWrite("/shared-cache/new"))
            report("lessons", canWrite("\(releasedPack)/new"))
            report("temporary", canWrite("/tmp/new"))
            var address = sockaddr_in()
            address.sin_family = sa_family_t(AF_INET)
            address.sin_port = UInt16(\(listener.port)).bigEndian
            address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
            report("network", withUnsafeBytes(of: address) {
                let target = $0.assumingMemoryBound(to: sockaddr.self).baseAddress
                return connect(socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0), target, socklen_t($0.count)) == 0
            })
            """
        let ada = try await room.learner(named: "Ada")
        let reported = try await reports(of: source, by: ada)
        #expect(reported.count == 9 && reported.filter { $0.hasSuffix("yes") } == ["temporary=yes"], "\(reported)")

        // Commands, and so the compiler, are inside as well.
        try await ada.enter(":run \(try sandbox.write("private.swift", "print(\"of the host\")"))")
        #expect(!ada.everything.contains("of the host") && ada["results"].contains("private.swift"))
    }

    @Test(.slow) func diskThreadsAndMemoryAreLimitedAndTheLearnerGoesOn() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        let source = """
            report("disk", canWrite("/tmp/large", megabytes: 40))
            report("cache", canWrite(String(cString: getenv("XDG_CACHE_HOME")) + "/oplab/large", megabytes: 130))
            let files = (0..<600).map { _ in open("/dev/null", O_RDONLY) }
            for file in files { close(file) }
            report("files", !files.contains(-1))
            var thread = pthread_t()
            report("threads", (0..<500).allSatisfy { _ in pthread_create(&thread, nil, { _ in pause(); return nil }, nil) == 0 })
            exit(0)
            """
        #expect(try await reports(of: source, by: learner) == ["disk=no", "cache=no", "files=no", "threads=no"])

        try await learner.save(
            trying + "FileManager.default.createFile(atPath: \"/tmp/kept\", contents: Data(count: 30 << 20))",
            at: "mine/first")
        try await learner.begin(":run")
        try await learner.follow(until: "it has a new disk") {
            learner["trouble"].contains("filled the disk") && learner.isReady
        }

        #expect(try await reports(of: "report(\"earlier\", true)", by: learner) == ["earlier=yes"])
        #expect(try await reports(of: "memset(malloc(1200 << 20), 1, 1200 << 20)\nsleep(600)", by: learner) == [])
        #expect(learner["trouble"].contains("limit of 1 GB of memory"))
        #expect(try await reports(of: "report(\"again\", true)", by: learner) == ["again=yes"])
    }

    @Test func whatAProgramMakesInItsSandboxStaysThere() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        let hostFile = try sandbox.write("private.txt", "of the host")
        try await learner.save(solution, at: "mine/double")
        let source = """
            let files = FileManager.default.subpaths(atPath: "/tmp/home") ?? []
            let path = "/tmp/home/" + files.first { $0.hasSuffix("double.swift") }!
            report("linked", unlink(path) == 0 && symlink("\(hostFile)", path) == 0)
            """
        #expect(try await reports(of: source, by: learner) == ["linked=yes"])
        #expect(try await learner.file(at: "mine/double")["text"] as? String == solution)
        #expect(try await sandbox.shell("find room -type l").output == "")
    }

    @Test(.slow) func aSpinAndAFloodStopNobodyElseAndEndWithTheServer() async throws {
        let room = try await openRoom()
        let (spinner, flooder, third) = try await (
            room.learner(named: "A"), room.learner(named: "B"), room.learner(named: "C")
        )
        let spin =
            "import Foundation\nprint(\"begun\")\nfflush(nil)\nDispatchQueue.concurrentPerform(iterations: 8) { _ in while true {} }"
        for (learner, source) in [(spinner, spin), (flooder, "while true { print(\"begun\") }")] {
            try await learner.save(source, at: "mine/first")
            try await learner.begin(":run --timeout 100")
            try await learner.follow(until: "it has begun") { learner["rows"].contains("begun") }
        }
        let idlePolicy: Int32 = 5
        try await waitUntil("a heavy run yields to all others") {
            ProcessUse.tree(from: room.process.id).contains { sched_getscheduler($0.id) == idlePolicy }
        }
        try await third.enter("b")
        #expect(third["explanation"].contains("Right"))
        try await spinner.post("/stop")
        try await spinner.waitUntilReady()
        #expect(spinner["outcome"].contains("interrupted") && spinner["trouble"] == "")

        let processes = ProcessUse.tree(from: room.process.id).map { Int($0.id) }
        kill(room.process.id, SIGKILL)
        try await waitUntil("all have ended") { !processes.contains(where: isAlive) }
    }

    @Test(.slow) func aClassThatGradesAllAtOnceGetsEveryResult() async throws {
        let room = try await openRoom()
        let count = min(ProcessInfo.processInfo.activeProcessorCount * 2 + 2, 40)
        let learners = try await (1...count).mapInTurn { try await room.learner(named: "Learner \($0)") }
        for learner in learners {
            try await learner.enter(":open 1.2")
            try await learner.save(solution, at: "mine/double")
        }
        for learner in learners { try await learner.begin(":run") }
        for learner in learners {
            try await learner.waitUntilReady()
            #expect(learner["results"].contains("Passed"))
        }
    }
}
