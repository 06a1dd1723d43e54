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

    func openRoom() throws -> Served { try Served(sandbox, "--room", "room", "--lessons", releasedPack) }

    @Test(.enabled(if: hasBrowser, "needs Chromium and its driver, which .ci/run installs"))
    func twoLearnersAndTheirInstructor() throws {
        let room = try openRoom()
        let name = "<img src=x onerror=alert(1)>"
        let (first, second, instructor) = try (Browser(sandbox), Browser(sandbox, width: 390), Browser(sandbox))
        try first.join(room, as: "민아")
        try second.join(room, as: name)
        try instructor.open(room.boardURL)
        try first.act { try first.click("[data-label=b]") }
        try second.act { try second.click("[data-label=a]") }
        #expect(try first.text(of: ".marking").contains("Right") && second.text(of: ".marking").contains("Not quite"))
        try instructor.wait(for: ".guesses tr:nth-child(2)")
        #expect(try instructor.text(of: "main").contains("What you would say aloud."))

        try instructor.click("option[value='mine/double']")
        try instructor.click("#invitation button")
        for learner in [first, second] {
            try learner.act { try learner.click("[data-invites] .primary") }
            try learner.waitUntilReady(at: "mine/double")
        }
        try first.paste(solution)
        try first.choose("run")
        for _ in 1...3 { try second.choose("run") }
        #expect(try first.text(of: "[data-area=results]").contains("Passed") && second.editorText != solution)
        try instructor.wait(for: "\(name) 3 times at 1.2", in: ".stuck")
        #expect(try !instructor.text(of: ".stuck").contains("민아") && !instructor.has("img") && !second.has("img"))

        try instructor.open(instructor.value(of: "document.querySelector('#open-projector').href") as? String ?? "")
        try instructor.waitUntilReady(at: "mine/first")
        try instructor.click("#show-tally")
        try instructor.wait(for: ".tally .guesses")
        #expect(try !instructor.holds("document.body.innerHTML.includes('say aloud')"))
        #expect(try [first, second, instructor].flatMap { try $0.errors() } == [])
    }

    @Test func workOutlivesARestartAndCanBeDownloadedAndReported() throws {
        var room = try openRoom()
        let before = try room.learner(named: "Ada")
        try before.enter("b", ":next")
        try before.save(solution, at: "mine/double")
        try before.enter(":run")
        let (code, secret) = (room.code, before.secret)
        #expect(try sandbox.oplab("serve", "--room", "room", "--port", "0").said.contains("Another oplab is serving"))
        room.process.stop()

        room = try openRoom()
        let after = try room.visitor(opening: "\(room.url)?secret=\(secret)")
        #expect(try room.code == code && after.file(at: "mine/double")["text"] as? String == solution)
        #expect(after["step"].contains("mine/double"))
        try Files.write(after.get("/download").body, to: "\(sandbox.home)/mine.tar.gz")
        let unpacked = try sandbox.shell("tar -xzf mine.tar.gz && cat oplab/work/mine/double.swift")
        #expect(unpacked.output == solution)
        let report = try sandbox.oplab("report", "room", "oplab/progress.json", "--csv")
        #expect(
            report.output.ranges(of: "Ada").count == 1 && report.output.contains("mine/double,2,1,0"), "\(report.said)")
    }

    @Test func joiningNeedsTheCodeAndAFreeNameAndGuessesAreSlowed() throws {
        let room = try openRoom()
        let learner = try room.learner(named: "Ada")
        let stranger = Visitor(port: room.port)
        for path in ["/changes", "/board/parts", "/download", "/?secret=0"] {
            #expect(try stranger.get(path).status == 401)
        }
        #expect(try learner.get("/board").status == 403 && learner.get("/board/parts").status == 403)
        #expect(try learner.post("/invite", "mine/first").status == 403)
        #expect(try stranger.join(code: room.code, name: " ADA ").status == 409)
        for name in ["", "a\u{1B}[2J", String(repeating: "a", count: 41)] {
            #expect(try stranger.join(code: room.code, name: name).status == 422)
        }
        #expect(try !stranger.join(code: "", name: "\"><b>").text.contains("\"><b>"))
        let guesses = try (0..<100).lazy.map { try stranger.join(code: "WRONG\($0)", name: "Bo").status }
        #expect(guesses.contains(429) && stranger.secret.isEmpty)
        #expect(try learner.get("/").status == 200)
    }

    @Test func learnersAndTheirFilesAreLimited() throws {
        let room = try openRoom()
        let learner = try room.learner(named: "Ada")
        let statuses = try (1...100).map { try Visitor(port: room.port).join(code: room.code, name: "\($0)").status }
        #expect(statuses == Array(repeating: 200, count: 99) + [503])
        #expect(try learner.save(String(repeating: "a", count: 65 << 10), at: "mine/double").text.contains("64 KB"))
        #expect(try learner.post("/line", String(repeating: "a", count: 257 << 10)).status == 413)
        try sandbox.write("room/learners/1/work/backups", String(repeating: "a", count: 4 << 20))
        #expect(try learner.save("// more", at: "mine/double").status == 200)
        #expect(try learner.post("/reset", "mine/double").status == 507)
        #expect(try learner.save("// \0", at: "mine/double").status == 422)
        #expect(try learner.file(at: "mine/double")["text"] as? String == "// more")
    }

    @Test(.enabled(if: Environment.find("openssl") != nil, "needs openssl, which .ci/run installs"))
    func aCertificateTurnsOnTLSAndWithoutOneTheRoomWarns() throws {
        #expect(try openRoom().warnings.contains { $0.contains("can read the traffic") })
        _ = try sandbox.shell("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out a.pem -keyout a.key")
        let room = try Served(
            sandbox, "--room", "room", "--lessons", releasedPack, "--certificate", "a.pem", "--key", "a.key")
        #expect(room.url.hasPrefix("https://") && !room.warnings.contains { $0.contains("TLS") })
        let path = "/?" + (try #require(URL(string: room.boardURL)?.query()))
        let reply = try sandbox.run(
            [
                "/bin/sh", "-c",
                "openssl s_client -quiet -verify_return_error -CAfile a.pem -connect 127.0.0.1:\(room.port)",
            ],
            input: "GET \(path) HTTP/1.1\r\nHost: 127.0.0.1:\(room.port)\r\nConnection: close\r\n\r\n")
        #expect(reply.output.hasPrefix("HTTP/1.1 200") && reply.output.contains("Invite everyone"))
    }

    @Test func aRoomDoesNotOpenWithoutASandboxThatWorks() throws {
        let brokenOnes = [
            "echo 'No permissions to create new namespace' >&2; exit 1",
            // This one runs the command, with none of the walls.
            "while [ \"$1\" != --hostname ]; do shift; done; while [ \"$1\" != sh ]; do shift; done; shift; exec \"$@\"",
        ]
        for script in brokenOnes {
            try sandbox.install("bwrap", script)
            let result = try sandbox.oplab("serve", "--room", "room", "--port", "0", "--lessons", releasedPack)
            #expect(result.status == 2 && result.said.contains("does not open") && result.said.contains("namespaces"))
        }
        sandbox.environment["PATH"] = "/nowhere"
        #expect(try sandbox.oplab("serve", "--room", "room", "--port", "0").said.contains("package bubblewrap"))
    }

    @Test func aReleasedRoomOpensWithEveryoneAndTheirWork() throws {
        let released = ReleasedFileTests.folder
        try FileManager.default.copyItem(atPath: "\(released)/room", toPath: "\(sandbox.home)/room")
        let room = try Served(sandbox, "--room", "room", "--lessons", "\(released)/pack-2")
        #expect(room.code == "9Y4VBW")
        for (person, step) in [
            ("learners/1", "mine/double"), ("learners/2", "mine/double"), ("projector", "mine/change"),
        ] {
            let details = try Files.text(at: "\(released)/room/\(person)/learner.json")
            let secret = try #require(details.firstMatch(of: /[0-9a-f]{32}/)).0
            let visitor = try room.visitor(opening: "\(room.url)?secret=\(secret)")
            let text = try Files.text(at: "\(released)/room/\(person)/work/\(step).swift")
            #expect(try visitor["step"].contains(step) && visitor.file(at: step)["text"] as? String == text)
            #expect(visitor["state"].contains(person == "learners/2" ? "\"ko\"" : "\"en\""))
            let progress = try [released, sandbox.home].map { try Files.text(at: "\($0)/room/\(person)/progress.json") }
            #expect(progress[0] == progress[1])
        }
    }

    @Test(.enabled(if: hasBrowser, "needs Chromium and its driver, which .ci/run installs"))
    func everyoneInOneBrowserKeepsTheirOwnIdentityUntilTheySignOut() throws {
        let room = try openRoom()
        let browser = try Browser(sandbox)
        func write(_ text: String, in tab: String, to person: String) throws {
            try browser.show(tab: tab)
            try browser.reload()
            try browser.waitUntilReady(at: "mine/first")
            try browser.paste(text)
            let path = "\(sandbox.home)/room/\(person)/work/mine/first.swift"
            try waitUntil("\(person) has it") { (try? Files.text(at: path)) == text }
            #expect(try !browser.holds("location.href.includes('secret') || document.cookie"))
        }
        let board = try browser.openTab(room.boardURL)
        let projector = try browser.openTab(
            browser.value(of: "document.querySelector('#open-projector').href") as? String ?? "")
        let ada = try browser.openTab(room.url + "?secret=" + room.learner(named: "Ada").secret)
        let bo = try browser.openTab(room.url)
        try browser.join(room, as: "Bo")
        try write("// Ada", in: ada, to: "learners/1")
        try write("// Bo", in: bo, to: "learners/2")
        try write("// projector", in: projector, to: "projector")
        #expect(try Files.text(at: "\(sandbox.home)/room/learners/1/work/mine/first.swift") == "// Ada")

        try browser.show(tab: ada)
        let address = try #require(browser.value(of: "location.href") as? String)
        try browser.click(".viewer summary")
        try browser.click("#sign-out")
        try browser.wait(for: "Bo", in: "#remembered")
        try browser.open(address)
        try browser.wait(for: "Instructor", in: "#remembered")
        #expect(try !browser.text(of: "#remembered").contains("Ada"))
        try browser.show(tab: board)
        try browser.reload()
        try browser.wait(for: "Learners: 2", in: "main")
        #expect(try browser.errors() == [])
    }

    @Test func anInvitationOutlivesARestartAndEarnsTheStepThatItLeaves() throws {
        var room = try openRoom()
        let secret = try room.learner(named: "Ada").secret
        try room.visitor(opening: room.boardURL).post("/invite", "mine/double")
        room.process.stop()
        room = try openRoom()
        let learner = try room.visitor(opening: "\(room.url)?secret=\(secret)")
        #expect(learner["invitation"].contains("mine/double"))
        try learner.enter("b", ":open 1.2")
        let export = try ProgressExport(contentsOf: "\(sandbox.home)/room/learners/1/progress.json")
        #expect(export.progress.steps == ["mine/first": .done] && export.progress.current == "mine/double")
    }

    @Test func aRoomThatAFullDiskLeftHalfMadeOpensAndIsPrivate() throws {
        try sandbox.write("room/room.json", #"{"format": 1, "code": "K7MQ2X"}"#)
        try Files.makeFolder("\(sandbox.home)/room/projector/work")
        chmod("\(sandbox.home)/room", 0o755)
        let room = try openRoom()
        #expect(try room.learner(named: "Ada").isReady && permissions(of: "\(sandbox.home)/room") == 0o700)
    }

    @Test func aDiskThatIsFullWhileSomeoneJoinsLeavesNothingHalfMade() throws {
        let room = try openRoom()
        _ = try sandbox.shell("prlimit --pid \(room.process.id) --fsize=0:unlimited")
        #expect(try Visitor(port: room.port).join(code: room.code, name: "Ada").status == 500)
        #expect(Files.names(in: "\(sandbox.home)/room/learners") == [])
        _ = try sandbox.shell("prlimit --pid \(room.process.id) --fsize=unlimited")
        #expect(try room.learner(named: "Ada").isReady)
    }

    @Test func typedSwiftIsKeptWithTheLearnersFilesOrElseStays() throws {
        let room = try openRoom()
        let learner = try room.learner(named: "Ada")
        let filler = try sandbox.write("room/learners/1/work/filler", String(repeating: "a", count: 5 << 20))
        try learner.enter("let kept = 6")
        try learner.save("print(1)", at: "mine/first")
        try learner.enter(":run")
        #expect(learner["notices"].contains("could not keep"))
        Files.remove(filler)
        try learner.enter(":run")
        #expect(
            try Files.text(at: "\(sandbox.home)/room/learners/1/work/mine/first.typed-1.swift").contains("let kept = 6")
        )
    }

    @Test func typedSwiftIsInOneFileAsSoonAsItHasRun() throws {
        let room = try openRoom()
        let learner = try room.learner(named: "Ada")
        try learner.enter("let one = 1")
        try learner.enter("let two = 2")
        let folder = "\(sandbox.home)/room/learners/1/work/mine"
        #expect(Files.names(in: folder) == ["first.typed-1.swift"])
        #expect(try Files.text(at: "\(folder)/first.typed-1.swift").contains("let one = 1\nlet two = 2\n"))
    }
}
