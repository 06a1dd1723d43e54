import Diagnosis
import Testing
import Trace

@testable import TestSupport

/// One program with a block operation for each body, each on a line of its own. A completion block counts on each.
private func blocks(_ bodies: [String]) -> String {
    let operations = bodies.enumerated().map { index, body in
        "do { let op = BlockOperation { \(body) }; op.name = \"op\(index)\"; op.completionBlock = {}; queue.addOperation(op) }"
    }
    return (["import Foundation", "let queue = OperationQueue(), other = OperationQueue()"] + operations)
        .joined(separator: "\n")
}

/// One program with an asynchronous operation for each body of `main()`.
private func jobs(_ bodies: [String]) -> String {
    let classes = bodies.enumerated().map { index, body in
        "final class op\(index): Job { override func main() { \(body) } }; queue.addOperation(op\(index)())"
    }
    return (["import Foundation", soundBase, "let queue = OperationQueue(), other = OperationQueue()"] + classes)
        .joined(separator: "\n")
}

private let global = "DispatchQueue.global()"

/// What oplab says must hold on Apple's systems, and a program must run as it does under plain swiftc.
struct VerdictTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    @Test func workThatIsWaitedForOrHandedOverIsNotLeftBehind() async throws {
        let synchronous = blocks([
            "let s = DispatchSemaphore(value: 0); \(global).async { s.signal(); print(1) }; s.wait()",
            "let g = DispatchGroup(); for _ in 1...3 { \(global).async(group: g) { usleep(10_000) } }; g.wait()",
            "let item = DispatchWorkItem { print(1) }; \(global).async(execute: item); item.wait()",
            "let q = DispatchQueue(label: \"q\"); q.async { print(1) }; q.sync {}",
            "other.addOperations([BlockOperation { print(1) }], waitUntilFinished: true)",
            "let c = NSCondition(); var done = false; Thread { c.withLock { done = true; c.signal() } }.start(); c.withLock { while !done { c.wait() } }",
            "let s = DispatchSemaphore(value: 0); Task { try? await Task.sleep(for: .milliseconds(10)); s.signal() }; s.wait()",
            "OperationQueue.main.addOperation { print(1) }",
            "Task { @MainActor in print(1) }",
            "Task { await MainActor.run { print(1) } }",
            "queue.addOperation { print(1) }",
            "let c = NSCondition(); c.lock(); \(global).async { c.withLock { c.signal() } }; c.wait(); c.unlock()",
            "\(global).async {}",
            "let l = NSConditionLock(condition: 0); \(global).async { l.lock(); print(1); l.unlock(withCondition: 1) }; l.lock(whenCondition: 1); l.unlock()",
            "var t = pthread_t(); pthread_create(&t, nil, { _ in print(1); return nil }, nil); pthread_join(t, nil)",
            "let item = DispatchWorkItem { print(1) }; \(global).asyncAfter(deadline: .now() + 0.3, execute: item); item.cancel()",
            "_ = try? Data(contentsOf: URL(string: \"data:,x\")!)",
        ])
        #expect(try await recordedTrace(of: synchronous).findings == [])
        let asynchronous = jobs([
            "let g = DispatchGroup(); for _ in 1...3 { \(global).async(group: g) { print(1) } }; g.notify(queue: .global()) { self.finish() }",
            "let l = NSLock(); var left = 3; for _ in 1...3 { \(global).async { let last = l.withLock { left -= 1; return left == 0 }; print(1); if last { self.finish() } } }",
            "\(global).asyncAfter(deadline: .now() + 0.5) { if !self.isFinished { self.cancel() } }; \(finishesLater)",
            "Task { async let a = 1; await withTaskGroup(of: Void.self) { $0.addTask {} }; print(await a); self.finish() }",
            "Task { await withCheckedContinuation { c in \(global).async { c.resume() } }; self.finish() }",
            "let a = BlockOperation { print(1) }; a.completionBlock = { self.finish() }; other.addOperation(a)",
            "\(global).async { self.finish(); usleep(300_000); print(1) }",
            "Task { Task { try await Task.sleep(for: .milliseconds(400)); print(\"a watchdog\") }; self.finish() }",
            "other.addOperation { self.finish(); usleep(300_000) }",
            "\(global).async { DispatchQueue.main.async { print(1) }; self.finish() }",
        ])
        #expect(try await recordedTrace(of: asynchronous).findings == [])
    }

    @Test func everyKindOfWorkCanBeLeftBehind() async throws {
        let synchronous = [
            "\(global).async { print(1) }", "Task { print(1) }", "Thread { print(1) }.start()",
            "other.addOperation { print(1) }",
            "Task { @MainActor in try await Task.sleep(for: .milliseconds(50)); print(1) }",
            "\(global).async { usleep(400_000) }; usleep(20_000)",
            "DispatchQueue.main.async { \(global).asyncAfter(deadline: .now() + 0.05) { print(1) } }",
            "var left = [1, 2]\nwhile left.popLast() != nil {\n\(global).async { print(1) } }",
            "URLSession.shared.dataTask(with: URL(string: \"data:,x\")!) { _, _, _ in print(1) }.resume()",
        ]
        let asynchronous = [
            "for n in [0.02, 0.5] { \(global).asyncAfter(deadline: .now() + n) { print(n); if !self.isFinished { self.finish() } } }",
            "\(global).async { \(global).async { print(1) }; self.finish() }",
            "Task { \(global).async { print(1) }; self.finish() }",
            "Task { Task { print(1) }; self.finish() }",
        ]
        for (bodies, source) in [(synchronous, blocks(synchronous)), (asynchronous, jobs(asynchronous))] {
            let findings = try await recordedTrace(of: source).findings
            #expect(Set(findings.map(\.code)) == [.finishedEarly])
            let text = findings.flatMap { [$0.message] + $0.details }.map(\.text).joined()
            let named = bodies.indices.count { text.contains("op\($0)") }
            let unnamed = text.firstMatch(of: /(\d+) more/).flatMap { Int($0.1) } ?? 0
            #expect(named + unnamed == bodies.count, "\(text)")
        }
    }

    @Test func kvoSeesOnlyWhatObjectiveCSees() async throws {
        let source = """
            import Foundation
            final class Listener: NSObject {
                override func observeValue(forKeyPath path: String?, of object: Any?, change: [NSKeyValueChangeKey: Any]?, context: UnsafeMutableRawPointer?) { print(path!) }
            }
            enum Mood { case calm }
            @objcMembers class Parent: NSObject { dynamic var inherited = 0 }
            final class Model: Parent {
                dynamic var member = 0, mood = Mood.calm
                @nonobjc dynamic var refused = 0
                private dynamic var secret = 0
                dynamic var manual = 0, a = 0, b = 0, c = 0
                class var automaticallyNotifiesObserversOfManual: Bool { false }
                class func keyPathsForValuesAffectingA() -> Set<String> { ["c"] }
                class func keyPathsForValuesAffectingB() -> Set<String> { ["a"] }
                class func keyPathsForValuesAffectingC() -> Set<String> { ["b"] }
                func change() { inherited = 1; member = 1; mood = .calm; refused = 1; secret = 1; manual = 1; a = 1; didChangeValue(forKey: "manual") }
            }
            final class Plain: NSObject { dynamic var plain = 0 }
            let listener = Listener(), model = Model(), plain = Plain()
            for key in ["inherited", "member", "mood", "refused", "secret", "manual", "a", "b", "c"] { model.addObserver(listener, forKeyPath: key, context: nil) }
            plain.addObserver(listener, forKeyPath: "plain", context: nil)
            model.change(); plain.plain = 1
            print(Bundle.main.object(forInfoDictionaryKey: "CFBundleShortVersionString") is String)
            """
        #expect(try await sandbox.trace(source).printed == ["inherited", "member", "a", "b", "c", "true"])
    }

    @Test(
        .slow,
        arguments: [
            #"@objc dynamic var phase = 0; @objc class func keyPathsForValuesAffectingFinished() -> Set<String> { ["phase"] }"#,
            #"@objc dynamic var phase = 0; override class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> { key == "finished" ? ["phase"] : [] }"#,
        ])
    func aDependentKeyMayBeShort(_ members: String) async throws {
        let source = """
            import Foundation
            final class Job: Operation {
                \(members)
                override var isFinished: Bool { phase == 1 }
                override func start() { phase = 1 }
            }
            OperationQueue().addOperations([Job()], waitUntilFinished: true)
            """
        let trace = try await sandbox.trace(source)
        #expect(trace.findings == [] && trace.notifications(from: .emulated).contains("did isFinished true"))
    }

    @Test(.slow) func aProgramKeepsItsPathItsHandlersAndItsOutput() async throws {
        let source = """
            import Foundation
            setvbuf(stdout, nil, _IOFBF, 1 << 16)
            fputs("unflushed", fopen("note.txt", "w"))
            print(try String(contentsOfFile: #filePath, encoding: .utf8).prefix(6))
            signal(SIGUSR1) { _ in print("handled") }
            raise(SIGUSR1)
            atexit { print("second") }
            atexit { print("first") }
            OperationQueue().addOperation { usleep(50_000); print("last operation") }
            """
        #expect(try await sandbox.trace(source).printed == ["import", "handled", "last operation", "first", "second"])
        #expect(try await sandbox.shell("cat note.txt").output == "unflushed")
    }

    @Test(.slow) func exploreIsQuietAboutInterleavingTimesAndRandomValues() async throws {
        let source = """
            import Foundation
            let queue = OperationQueue(), lock = NSLock(), start = Date()
            var order: [String] = []
            for name in ["a", "b"] {
                queue.addOperation {
                    usleep(20_000)
                    lock.withLock { order.append(name); print(name, "is number", order.count) }
                }
            }
            queue.waitUntilAllOperationsAreFinished()
            print(order, Bool.random(), Int.random(in: 1...1_000_000), UUID())
            print("took", Int(Date().timeIntervalSince(start) * 50) * 20, "ms")
            """
        #expect(try await sandbox.oplab("explore", "--json", sandbox.write("a.swift", source)).trace.findings == [])
    }
}
