import HTTP
import Platform
import Testing
import Trace

@testable import TestSupport

/// `check` on concrete operations, whose work runs as it is written.
struct OwnWorkTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    func check(_ members: String, _ options: String...) async throws -> Sandbox.Result {
        let path = try sandbox.write(
            "Work.swift", soundBase + "\nfinal class Work: Job, @unchecked Sendable {\n\(members)\n}")
        return try await sandbox.run([sandbox.binary, "check", path, "--class", "Work"] + options)
    }

    @Test(
        .slow,
        arguments: [
            ("own-work", "200 2"), ("http-error", "500 2"), ("empty-body", "200 0"), ("failed-request", "failed"),
        ])
    func eachKindOfRequestGetsTheScenariosReply(_ scenario: String, _ reply: String) async throws {
        let members = """
            let url: URL
            init(url: URL) { self.url = url }
            func say(_ kind: String, _ data: Data?, _ response: URLResponse?) {
                print(kind, (response as? HTTPURLResponse).map { "\\($0.statusCode) \\(data?.count ?? 0)" } ?? "failed")
            }
            override func main() {
                URLSession(configuration: .ephemeral).downloadTask(with: url) { file, response, _ in
                    self.say("download", file.flatMap { FileManager.default.contents(atPath: $0.path) }, response)
                    Task {
                        let answer = try? await URLSession.shared.data(from: self.url)
                        self.say("async", answer?.0, answer?.1)
                        self.finish()
                    }
                }.resume()
            }
            """
        let result = try await check(members, "--scenario", scenario)
        #expect(
            result.status == 0 && result.said.contains("download \(reply)") && result.said.contains("async \(reply)"),
            "\(result.said)")
    }

    @Test(.slow) func onlyTheErrorPathFails() async throws {
        let path = "\(repository)/Tests/Cases/class-download-error-path.case"
        let result = try await sandbox.oplab("check", path, "--class", "Download", "--json")
        let failed = try jsonObjects(in: result.output).filter { $0["result"] as? String == "fail" }
        #expect(failed.map { $0["scenario"] as? String } == ["failed-request"])
    }

    @Test func aMethodThatOnlyReadsTheFlagsExcusesNothing() async throws {
        let result = try await check(
            "override func main() { print(1) }\nfunc pause() { print(isFinished) }", "--scenario", "own-work")
        #expect(result.status == 1 && result.said.contains("never-finished"))
    }

    @Test(.slow) func aCancelledDownloadIsNotBlamedAndWhatNeverRanIsNamed() async throws {
        let members = """
            let mutex = NSLock()
            var task: URLSessionTask?
            override func main() {
                let session = URLSession(configuration: .background(withIdentifier: "a"))
                let made = session.dataTask(with: URL(string: "https://oplab.invalid")!) { data, _, _ in
                    if data?.count == 100 {
                        return
                    }
                    self.finish()
                }
                mutex.withLock { task = made }
                made.resume()
            }
            override func cancel() {
                super.cancel()
                mutex.withLock { task }?.cancel()
            }
            """
        let result = try await check(members)
        let line = soundBase.split(separator: "\n", omittingEmptySubsequences: false).count + 8
        #expect(result.status == 0 && result.said.contains("so not checked: Work.swift:\(line)."), "\(result.said)")
    }

    @Test(.slow) func aTimerWithASelectorIsWaitedFor() async throws {
        let members = """
            override func main() {
                DispatchQueue.main.async {
                    Timer.scheduledTimer(timeInterval: 0.3, target: self, selector: #selector(self.fire), userInfo: nil, repeats: false)
                }
            }
            @objc func fire() { finish() }
            """
        #expect(try await check(members, "--scenario", "manual-start").status == 0)
    }

    @Test(.slow) func noOtherWayReachesAListener() async throws {
        let listener = try Listener(host: "127.0.0.1", port: 0)
        let members = """
            override func main() {
                var address = sockaddr_in()
                address.sin_family = sa_family_t(AF_INET)
                address.sin_port = UInt16(\(listener.port)).bigEndian
                address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
                let status = withUnsafeBytes(of: address) {
                    let target = $0.assumingMemoryBound(to: sockaddr.self).baseAddress
                    return connect(socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0), target, socklen_t($0.count))
                }
                print("connect gave", status)
                finish()
            }
            """
        #expect(try await check(members, "--scenario", "own-work").said.contains("connect gave -1"))
        _ = try Connection(port: listener.port)
    }

    @Test(
        .slow,
        arguments: [
            ("var input: [Int]!\noverride func main() { print(input.count); finish() }", "its input was made up"),
            ("override func main() { print(1) }\nfunc userDidTap() { finish() }", "finishes in userDidTap()"),
            ("init(source: any Sequence) {}\noverride func main() { print(1) }", "--init"),
        ])
    func whatOnlyTheAppCouldSupplyIsNotBlamed(_ members: String, _ reason: String) async throws {
        let result = try await check(members)
        #expect(result.status == 2 && result.said.contains(reason), "\(result.said)")
    }
}
