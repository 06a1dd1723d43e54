import Foundation
import Platform
import Processes
import Testing

@testable import TestSupport

/// `oplab serve` for oneself: its guards, and what it shares with the terminal.
struct ServeTests {
    let sandbox: Sandbox
    let served: Served
    let owner: Visitor

    init() throws {
        sandbox = try Sandbox()
        served = try Served(sandbox, "--lessons", releasedPack)
        owner = try served.visitor(opening: served.url)
    }

    @Test func itListensOnLoopbackOnly() throws {
        let port = String(format: ":%04X ", Int(served.port))
        let sockets = try sandbox.shell("cat /proc/net/tcp*").output.split(separator: "\n")
        let listening = sockets.filter { $0.contains(port + "0") && $0.contains(" 0A ") }
        #expect(listening.count == 1 && listening.allSatisfy { $0.contains(" 0100007F" + port) })
        for option in [["--host", "localhost"], ["--certificate", "a.pem"]] {
            let refused = try sandbox.run([sandbox.binary, "serve", "--port", "0"] + option)
            #expect(refused.status == 2 && refused.said.contains("Add --room"))
        }
    }

    @Test func everyRequestNeedsTheSecretWhichNoCookieHolds() throws {
        let stranger = Visitor(port: served.port)
        for secret in ["", String(owner.secret.dropLast())] {
            stranger.secret = secret
            for path in ["/", "/?secret=", "/?secret=0", "/changes", "/file?step=mine/first"] {
                let reply = try stranger.get(path)
                #expect(reply.status == 401 && !reply.text.contains(owner.secret), "\(path)")
            }
            #expect(try stranger.post("/line", ":next").status == 401)
        }
        stranger.secret = ""
        let opened = try stranger.get("/?secret=\(owner.secret)")
        #expect(opened.status == 200 && opened.headers["set-cookie"] == nil)
    }

    @Test func anotherSitesHostOrOriginIsRefusedEvenWithTheSecret() throws {
        #expect(try owner.request("GET", "/", headers: ["Host": "rebound.example:\(served.port)"]).status == 403)
        for origin in ["", "null", "http://elsewhere.example", "http://127.0.0.1:1"] {
            #expect(try owner.request("POST", "/line", headers: ["Origin": origin], body: "\":next\"").status == 403)
        }
        let local = "localhost:\(served.port)"
        #expect(
            try owner.request("POST", "/stop", headers: ["Host": local, "Origin": "http://" + local]).status == 200)
    }

    @Test func everyAnswerHasAContentPolicy() throws {
        for reply in try [owner.get("/"), owner.get("/nothing"), Visitor(port: served.port).get("/")] {
            let policy = try #require(reply.headers["content-security-policy"])
            #expect(policy.hasPrefix("default-src 'none'; script-src 'self';") && policy.contains("ancestors 'none'"))
        }
    }

    @Test func noRequestCanNameAPath() throws {
        try sandbox.write("private.swift", "mine alone")
        for path in ["/file?step=../private", "/static/../../private.swift", "/file?step=\(sandbox.home)/private"] {
            #expect(try owner.get(path).status == 404, "\(path)")
        }
        #expect(try owner.post("/file", ["step": "../private", "text": "", "base": ""]).status == 404)
        #expect(try Files.text(at: "\(sandbox.home)/private.swift") == "mine alone")
    }

    @Test func aLargeOrMalformedRequestIsRefusedWithItsReason() throws {
        let large = try owner.post("/line", String(repeating: "a", count: 5 << 20))
        #expect(large.status == 413 && large.text.contains("limit of 4096 KB"))
        #expect(try owner.request("POST", "/line", body: "{").status == 400)
        #expect(try owner.request("PUT", "/line", body: "\"\"").status == 400)
    }

    @Test func aFloodOfRequestsIsRefusedAndOthersAreStillServed() throws {
        let connection = try Connection(port: served.port)
        let statuses = try (0..<5000).lazy.map { _ in try connection.request("GET", "/").status }
        #expect(statuses.contains(429))
        #expect(try owner.get("/").status == 200)
    }

    @Test func connectionsAndOpenPagesAreLimited() throws {
        let changes = try #require(owner.get("/changes").json as? [String: Any])
        let path = "/changes?id=\(changes["id"] ?? "")&after=1000000"
        let pages = try (0...16).map { _ in try Connection(port: served.port) }
        for page in pages { page.send("GET", path, headers: owner.headers) }
        try waitUntil("one is refused") { pages.contains(where: \.hasReply) }
        #expect(try pages.first(where: \.hasReply)?.reply().text.contains("too many pages") == true)

        var held: [Connection] = []
        repeat {
            held.append(try Connection(port: served.port))
        } while try held.count < 120 && held[held.count - 1].request("GET", "/").status == 401
        #expect(held.count <= 101)
        // Those that were closed a moment ago may have been counted so far.
        held += try (0..<8).map { _ in try Connection(port: served.port) }
        try waitUntil("it refuses") { try owner.get("/").text.contains("as many connections as it can take") }
        held = []
        try waitUntil("it takes connections again") { try owner.get("/").status == 200 }
    }

    @Test func aHintLeavesTheFailureAndACompileErrorRemovesTheOldRun() throws {
        try owner.enter(":open mine/double", ":run", ":hint")
        #expect(owner["results"].contains("FAIL") && !owner["hints"].isEmpty && !owner["run"].isEmpty)
        try owner.save("let broken =", at: "mine/double")
        try owner.enter(":run")
        #expect(owner["results"].contains("error") && !owner["results"].contains("FAIL") && owner["run"].isEmpty)
    }

    @Test func progressAndFilesAreThoseOfTheTerminal() throws {
        try owner.enter("b", ":next")
        let step = "mine/double"
        try owner.save(Files.text(at: "\(releasedPack)/01-mine/exercises/double/solution.swift"), at: step)
        let terminal = try sandbox.oplab("--lessons", releasedPack, input: "run\n\n")
        #expect(terminal.said.contains("Passed"))
        #expect(try owner.get("/contents").text.contains("(2/3)"))
    }

    @Test(arguments: ["mine", "theirs"])
    func anEditMadeElsewhereIsNeverOverwritten(_ choice: String) throws {
        let step = "mine/double"
        try owner.save("// first", at: step)
        let file = try owner.file(at: step)
        let path = try #require(file["path"] as? String).swapping("~", for: sandbox.home)
        try Files.write("// theirs", to: path)
        var edit = ["step": step, "text": "// mine", "base": file["version"]]
        #expect(try owner.post("/file", edit).status == 409 && Files.text(at: path) == "// theirs")
        edit["keep"] = choice
        #expect(try owner.post("/file", edit).status == 200 && Files.text(at: path) == "// \(choice)")
        let folder = Files.folder(of: path)
        #expect(
            try Set(Files.names(in: folder).map { try Files.text(at: "\(folder)/\($0)") }) == ["// mine", "// theirs"])
    }

    @Test(arguments: [SIGINT, SIGKILL])
    func nothingOutlivesTheServer(_ signal: Int32) throws {
        try owner.save("import Foundation\nwhile true { print(\"alive\"); sleep(1) }", at: "mine/first")
        try owner.begin(":run --timeout 600")
        try owner.follow(until: "it runs") { owner["rows"].contains("alive") }
        let processes = ProcessUse.tree(from: served.process.id).map { Int($0.id) }
        #expect(processes.count >= 3)
        kill(served.process.id, signal)
        try waitUntil("all have ended") { !processes.contains(where: isAlive) }
    }

    @Test func aPortThatIsTakenIsNamed() throws {
        let result = try sandbox.oplab("serve", "--port", "\(served.port)")
        #expect(result.status == 2 && result.said.contains("Choose another with --port"))
    }

    @Test func presentIsRefusedAndThePageGoesOn() throws {
        try owner.enter("present")
        #expect(owner["results"].contains("in a terminal"))
        try owner.enter("b")
        #expect(owner["explanation"].contains("Right"))
    }

    @Test func twoServersThatSaveAtOnceLoseNeithersText() throws {
        let step = "mine/double"
        let second = try Served(sandbox, "--lessons", releasedPack)
        let pages = [(served.port, owner), (second.port, try second.visitor(opening: second.url))]
        for round in 0..<20 {
            let base = try owner.file(at: step)["version"]
            let connections = try pages.map { port, visitor in
                let connection = try Connection(port: port)
                let edit = try jsonText(["step": step, "text": "// \(port) \(round)", "base": base])
                connection.send("POST", "/file", headers: visitor.headers, body: edit)
                return connection
            }
            #expect(try connections.map { try $0.reply().status }.sorted() == [200, 409])
        }
    }

    @Test func aPageKeepsItsTextWhileATerminalsEditorHasTheFile() throws {
        let step = "mine/double"
        try sandbox.install(
            "slow-editor", "echo editing.; until [ -e go ]; do sleep 0.05; done; echo '// terminal' >\"$1\"")
        sandbox.environment["EDITOR"] = "slow-editor"
        let script = "echo edit | \"$0\" --lessons '\(releasedPack)' open \(step)"
        let (terminal, _) = try start(["/bin/sh", "-c", script, sandbox.binary], in: sandbox, until: /(editing)\./)
        let edit = try ["step": step, "text": "// page", "base": owner.file(at: step)["version"]]
        #expect(try owner.post("/file", edit).text.contains("open in the editor of another oplab"))
        try sandbox.write("go", "")
        try waitUntil("the terminal ends") { terminal.poll() != nil }
        #expect(
            try owner.post("/file", edit).status == 409 && owner.file(at: step)["text"] as? String == "// terminal\n")
    }

    @Test func listeningElsewhereIsWarnedOfUnlessTheLauncherPublishesThePort() throws {
        sandbox.environment["OPLAB_LISTEN"] = "127.0.0.2"
        func warns() throws -> Bool {
            let command = [sandbox.binary, "serve", "--port", "0"]
            return try start(command, in: sandbox, until: /(?s)^(.*)Ctrl-C/).match.contains("whoever can reach")
        }
        #expect(try warns())
        sandbox.environment["OPLAB_LAUNCHER"] = "1"
        #expect(try !warns())
    }

    @Test func aButtonsActionIsCarriedOutUnlessItWouldRunOlderText() throws {
        let served = try Served(sandbox)
        let owner = try served.visitor(opening: served.url)
        #expect(try owner.post("/action", ["fly": [String: String]()]).status == 400)
        try owner.post("/action?unsaved=yes", ["explore": [String: String]()])
        try owner.follow(until: "it is refused") { owner["results"].contains("not saved yet") }
        try owner.post("/action", ["explore": [String: String]()])
        try owner.follow(until: "it has searched") { owner["results"].contains("schedules in") }
        try owner.post("/action", ["setLanguage": ["_0": "ko"]])
        try owner.follow(until: "it is in Korean") { owner["state"].contains("data-language=\"ko\"") }
    }
}
