import Course
import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

/// `oplab serve --room`. Rooms take turns, since they compile into one cache.
@Suite(.serialized, .enabled(if: canMakeSandbox, "needs bubblewrap, and the right to make namespaces"))
struct RoomTests {
    let sandbox: Sandbox
    let solution: String

    init() throws {
        sandbox = try Sandbox()
        solution = try Files.text(at: "\(releasedPack)/01-mine/exercises/double/solution.swift")
    }

    func openRoom() async throws -> Served { try await Served(sandbox, "--room", "room", "--lessons", releasedPack) }

    @Test(.slow) func workOutlivesARestartAndCanBeDownloadedAndReported() async throws {
        var room = try await openRoom()
        let before = try await room.learner(named: "Ada")
        try await before.enter("b", ":next")
        try await before.save(solution, at: "mine/double")
        try await before.enter(":run")
        let (code, secret) = (room.code, before.secret)
        #expect(
            try await sandbox.oplab("serve", "--room", "room", "--port", "0").said.contains("Another oplab is serving"))
        room.process.stop()

        room = try await openRoom()
        let instructor = try await room.visitor(opening: room.boardURL)
        #expect(try await instructor.get("/board/work?learner=1").text.contains("Passed."))
        let after = try await room.visitor(opening: "\(room.url)?secret=\(secret)")
        #expect(after["results"] == before["results"] && after["run"] == before["run"] && !after["run"].isEmpty)
        #expect(after["notices"].contains("from before a restart"))
        #expect(room.code == code)
        #expect(try await after.file(at: "mine/double")["text"] as? String == solution)
        #expect(after["step"].contains("mine/double"))
        try await Files.write(after.get("/download").body, to: "\(sandbox.home)/mine.tar.gz")
        let unpacked = try await sandbox.shell("tar -xzf mine.tar.gz && cat oplab/work/mine/double.swift")
        #expect(unpacked.output == solution)
        let report = try await sandbox.oplab("report", "room", "oplab/progress.json", "--csv")
        #expect(
            report.output.ranges(of: "Ada").count == 1 && report.output.contains("mine/double,2,1,0"), "\(report.said)")
    }

    @Test(.slow) func aRestartBringsBackTypedSwiftAsItEndedAndNoRunForOneThatItCutShort() async throws {
        var room = try await openRoom()
        let (ada, bo) = try await (room.learner(named: "Ada"), room.learner(named: "Bo"))
        try await ada.enter("let queue = OperationQueue(); queue.addOperation { usleep(900_000); print(6 * 7_000) }")
        try await waitUntil("it is kept") {
            (try? Files.text(at: "\(sandbox.home)/room/learners/1/run.json"))?.contains("42000") == true
        }
        try await bo.enter("b")
        try await bo.save("import Foundation\nprint(\"asleep\")\nsleep(600)", at: "mine/first")
        try await bo.begin(":run --timeout 120")
        try await bo.follow(until: "it runs") { bo.everything.contains(">asleep<") }
        room.process.stop()

        room = try await openRoom()
        let typed = try await room.visitor(opening: "\(room.url)?secret=\(ada.secret)")
        #expect(typed.everything.contains("42000") && !typed.everything.contains("data-running"))
        #expect(try await room.visitor(opening: "\(room.url)?secret=\(bo.secret)")["run"].isEmpty)
    }

    @Test func joiningNeedsTheCodeAndAFreeNameAndGuessesAreSlowed() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        let stranger = Visitor(port: room.port)
        for path in ["/changes", "/board/parts", "/download", "/?secret=0"] {
            #expect(try await stranger.get(path).status == 401)
        }
        #expect(try await stranger.join(code: room.code, name: " ADA ").status == 409)
        for name in ["", "a\u{1B}[2J", String(repeating: "a", count: 41)] {
            #expect(try await stranger.join(code: room.code, name: name).status == 422)
        }
        #expect(try await !stranger.join(code: "", name: "\"><b>").text.contains("\"><b>"))
        var guesses = 1
        while guesses < 100, try await stranger.join(code: "WRONG\(guesses)", name: "Bo").status != 429 { guesses += 1 }
        #expect(guesses < 100 && stranger.secret.isEmpty)
        #expect(try await learner.get("/").status == 200)
    }

    @Test(.slow) func learnersAndTheirFilesAreLimited() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        let statuses = try await (1...100).mapInTurn {
            try await Visitor(port: room.port).join(code: room.code, name: "\($0)").status
        }
        #expect(statuses == Array(repeating: 200, count: 99) + [503])
        #expect(
            try await learner.save(String(repeating: "a", count: 65 << 10), at: "mine/double").text.contains("64 KB"))
        #expect(try await learner.post("/line", String(repeating: "a", count: 257 << 10)).status == 413)
        try sandbox.write("room/learners/1/work/backups", String(repeating: "a", count: 4 << 20))
        #expect(try await learner.save("// more", at: "mine/double").status == 200)
        #expect(try await learner.post("/reset", "mine/double").status == 507)
        #expect(try await learner.save("// \0", at: "mine/double").status == 422)
        #expect(try await learner.file(at: "mine/double")["text"] as? String == "// more")
    }

    @Test(.slow, .enabled(if: Environment.find("openssl") != nil, "needs openssl, which .ci/run installs"))
    func aCertificateTurnsOnTLSAndWithoutOneTheRoomWarns() async throws {
        #expect(try await openRoom().warnings.contains { $0.contains("can read the traffic") })
        _ = try await sandbox.shell(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out a.pem -keyout a.key")
        let room = try await Served(
            sandbox, "--room", "room", "--lessons", releasedPack, "--certificate", "a.pem", "--key", "a.key")
        #expect(room.url.hasPrefix("https://") && !room.warnings.contains { $0.contains("TLS") })
        let path = "/?" + (try #require(URL(string: room.boardURL)?.query()))
        let reply = try await sandbox.run(
            [
                "/bin/sh", "-c",
                "openssl s_client -quiet -verify_return_error -CAfile a.pem -connect 127.0.0.1:\(room.port)",
            ],
            input: "GET \(path) HTTP/1.1\r\nHost: 127.0.0.1:\(room.port)\r\nConnection: close\r\n\r\n")
        #expect(reply.output.hasPrefix("HTTP/1.1 200") && reply.output.contains("Open the projector page"))
    }

    @Test(.slow) func aRoomDoesNotOpenWithoutASandboxThatWorks() async throws {
        let brokenOnes = [
            "echo 'No permissions to create new namespace' >&2; exit 1",
            // This one runs the command, with none of the walls.
            "while [ \"$1\" != --hostname ]; do shift; done; while [ \"$1\" != sh ]; do shift; done; shift; exec \"$@\"",
        ]
        for script in brokenOnes {
            try sandbox.install("bwrap", script)
            let result = try await sandbox.oplab("serve", "--room", "room", "--port", "0", "--lessons", releasedPack)
            #expect(result.status == 2 && result.said.contains("does not open") && result.said.contains("namespaces"))
        }
        sandbox.environment["PATH"] = "/nowhere"
        #expect(try await sandbox.oplab("serve", "--room", "room", "--port", "0").said.contains("package bubblewrap"))
    }

    @Test(.slow) func aReleasedRoomOpensWithEveryoneAndTheirWork() async throws {
        let released = ReleasedFileTests.folder
        try FileManager.default.copyItem(atPath: "\(released)/room", toPath: "\(sandbox.home)/room")
        let room = try await Served(sandbox, "--room", "room", "--lessons", "\(released)/pack-2")
        #expect(room.code == "9Y4VBW")
        for (person, step) in [
            ("learners/1", "mine/double"), ("learners/2", "mine/double"), ("projector", "mine/change"),
        ] {
            let details = try Files.text(at: "\(released)/room/\(person)/learner.json")
            let secret = try #require(details.firstMatch(of: /[0-9a-f]{32}/)).0
            let visitor = try await room.visitor(opening: "\(room.url)?secret=\(secret)")
            let text = try Files.text(at: "\(released)/room/\(person)/work/\(step).swift")
            #expect(visitor["step"].contains(step))
            #expect(try await visitor.file(at: step)["text"] as? String == text)
            #expect(visitor["state"].contains(person == "learners/2" ? "\"ko\"" : "\"en\""))
            let progress = try [released, sandbox.home].map { try Files.text(at: "\($0)/room/\(person)/progress.json") }
            #expect(progress[0] == progress[1])
        }
    }

    @Test(.slow)
    func everyoneInOneBrowserKeepsTheirOwnIdentityUntilTheySignOut() async throws {
        let room = try await openRoom()
        let browser = try await Browser(sandbox)
        func write(_ text: String, in tab: String, to person: String) async throws {
            try await browser.show(tab: tab)
            try await browser.reload()
            try await browser.waitUntilReady(at: "mine/first")
            try await browser.paste(text)
            let path = "\(sandbox.home)/room/\(person)/work/mine/first.swift"
            try await waitUntil("\(person) has it") { (try? Files.text(at: path)) == text }
            #expect(try await !browser.holds("location.href.includes('secret') || document.cookie"))
        }
        let board = try await browser.openTab(room.boardURL)
        let projector = try await browser.openTab(
            browser.value(of: "document.querySelector('#open-projector').href") as? String ?? "")
        let ada = try await browser.openTab(room.url + "?secret=" + room.learner(named: "Ada").secret)
        let bo = try await browser.openTab(room.url)
        try await browser.join(room, as: "Bo")
        try await write("// Ada", in: ada, to: "learners/1")
        try await write("// Bo", in: bo, to: "learners/2")
        try await write("// projector", in: projector, to: "projector")
        #expect(try Files.text(at: "\(sandbox.home)/room/learners/1/work/mine/first.swift") == "// Ada")

        try await browser.show(tab: ada)
        let address = try #require(await browser.value(of: "location.href") as? String)
        try await browser.click(".viewer summary")
        try await browser.click("#sign-out")
        try await browser.wait(for: "Bo", in: "#remembered")
        try await browser.open(address)
        try await browser.wait(for: "Instructor", in: "#remembered")
        #expect(try await !browser.text(of: "#remembered").contains("Ada"))
        try await browser.show(tab: board)
        try await browser.reload()
        try await browser.wait(for: "Learners: 2", in: "main")
        #expect(try await browser.errors() == [])
    }

    @Test(.slow) func aRoomThatAFullDiskLeftHalfMadeOpensAndIsPrivate() async throws {
        try sandbox.write("room/room.json", #"{"format": 1, "code": "K7MQ2X"}"#)
        try Files.makeFolder("\(sandbox.home)/room/projector/work")
        chmod("\(sandbox.home)/room", 0o755)
        let room = try await openRoom()
        #expect(try await room.learner(named: "Ada").isReady && permissions(of: "\(sandbox.home)/room") == 0o700)
    }

    @Test(.slow) func aDiskThatIsFullWhileSomeoneJoinsLeavesNothingHalfMade() async throws {
        let room = try await openRoom()
        _ = try await sandbox.shell("prlimit --pid \(room.process.id) --fsize=0:unlimited")
        #expect(try await Visitor(port: room.port).join(code: room.code, name: "Ada").status == 500)
        #expect(Files.names(in: "\(sandbox.home)/room/learners") == [])
        _ = try await sandbox.shell("prlimit --pid \(room.process.id) --fsize=unlimited")
        #expect(try await room.learner(named: "Ada").isReady)
    }

    @Test(.slow) func typedSwiftIsKeptWithTheLearnersFilesOrElseStays() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        let filler = try sandbox.write("room/learners/1/work/filler", String(repeating: "a", count: 5 << 20))
        try await learner.enter("let kept = 6")
        try await learner.save("print(1)", at: "mine/first")
        try await learner.enter(":run")
        #expect(learner["notices"].contains("could not keep"))
        Files.remove(filler)
        try await learner.enter(":run")
        #expect(
            try Files.text(at: "\(sandbox.home)/room/learners/1/work/mine/first.typed-1.swift").contains("let kept = 6")
        )
    }

    @Test func typedSwiftIsInOneFileAsSoonAsItHasRun() async throws {
        let room = try await openRoom()
        let learner = try await room.learner(named: "Ada")
        try await learner.enter("let one = 1")
        try await learner.enter("let two = 2")
        let folder = "\(sandbox.home)/room/learners/1/work/mine"
        #expect(Files.names(in: folder) == ["first.typed-1.swift"])
        #expect(try Files.text(at: "\(folder)/first.typed-1.swift").contains("let one = 1\nlet two = 2\n"))
    }
}
