import Testing
import Trace
import Views

@testable import TestSupport

struct AppleCodeTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    static let names = appleSpecimens.map(\.0)

    @Test(.slow, arguments: names)
    func runsUnedited(_ name: String) async throws {
        let trace = try await sandbox.trace(try #require(appleSpecimens.first { $0.0 == name }).1)
        #expect(trace.verdict == Verdict(ending: Ending(.completed), findings: []))
        #expect(trace.printed == ["next"])
        #expect(trace.events.contains { $0.op?.hasPrefix("Work") == true && $0.place != nil && $0.kind.isFinish })
    }

    @Test func automaticNotificationsAreMarkedAndExplained() async throws {
        let trace = try await sandbox.trace(appleJob(stored + byName))
        #expect(trace.notifications(from: .code) == [])
        #expect(
            trace.notifications(from: .emulated).filter { $0.hasPrefix("did") }.suffix(3) == [
                "did phase", "did isExecuting false", "did isFinished true",
            ])
        #expect(
            trace.events.contains {
                if case .note(let text) = $0.kind { text.text.contains("automatic KVO of phase") } else { false }
            })
    }

    @Test(
        .slow,
        arguments: [
            stored, "@objc var phase = Phase.waiting\n" + byName,
            stored + byName
                + "\noverride class func automaticallyNotifiesObservers(forKey key: String) -> Bool { false }",
        ])
    func whatAppleWouldNotSendIsNotInvented(_ members: String) async throws {
        #expect(try await sandbox.trace(appleJob(members)).codes == ["missing-notification"])
    }

    @Test(.slow) func observersHearOldAndNewUntilInvalidated() async throws {
        let trace = try await sandbox.trace(
            """
            final class Watcher: NSObject {
                override func observeValue(forKeyPath keyPath: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?, context: UnsafeMutableRawPointer?) {
                    print(keyPath!, change![.newKey]!)
                }
            }
            final class Model: NSObject { @objc dynamic var count = 0 }
            let (model, block, watcher) = (Model(), BlockOperation(), Watcher())
            let token = model.observe(\\.count, options: [.old, .new]) { print($1.oldValue!, $1.newValue!) }
            model.count += 5
            token.invalidate()
            model.count = 9
            block.addObserver(watcher, forKeyPath: "isFinished", options: .new, context: nil)
            block.start()
            """)
        #expect(trace.printed == ["0 5", "isFinished true"])
    }

    @Test(.slow) func eachVariableOfADynamicDeclarationNotifies() async throws {
        let trace = try await sandbox.trace(
            """
            final class Model: NSObject {
                @objc dynamic var width, height: Int, area: Int = { 0 }()
                override init() { (width, height) = (0, 0) }
            }
            let model = Model()
            let tokens = [
                model.observe(\\.width) { _, _ in print("width") },
                model.observe(\\.area) { _, _ in print("area") },
            ]
            model.width = 1
            model.area = 2
            """)
        #expect(trace.printed == ["width", "area"])
    }

    @Test func aDidUnderAnUnfairLockIsADeadlock() async throws {
        #expect(
            try await sandbox.trace(caseText("did-under-lock").swapping("NSLock()", for: "OSAllocatedUnfairLock()"))
                .codes
                == ["deadlock"])
    }

    @Test(.slow) func severalFilesKeepTheirOwnLines() async throws {
        let files = [
            try sandbox.write("App.swift", "let step = Step()\nstep.start()\nprint(\"app\")"),
            try sandbox.write(
                "Step.swift", "import UIKit\nclass Step: Operation {\n}\n\nfunc helper() { print(\"helper\") }"),
            try sandbox.write(
                "Step+Main.swift",
                "\n\nextension Step {\n    override func main() {\n        print(\"moved\")\n        helper()\n    }\n}"
            ),
        ]
        let trace = try await sandbox.run([sandbox.binary, "run", "--json"] + files).trace
        let places = trace.events.filter { if case .output = $0.kind { true } else { false } }.map(\.place)
        #expect(places == [Place(file: 2, line: 5), Place(file: 1, line: 5), Place(file: 0, line: 3)])
    }

    @Test(
        .slow,
        arguments: [
            ("import UIKit\nlet view = UIView()", "UIView belongs to UIKit"), ("class A: NSOperation {}", "Swift 2"),
            ("import Alamofire", "module Alamofire is not available"),
        ])
    func whatCannotRunNamesTheCause(_ source: String, _ cause: String) async throws {
        let result = try await sandbox.oplab("run", try sandbox.write("a.swift", source))
        #expect(result.status == 2 && result.said.contains(cause))
    }
}
