import Foundation
import Platform
import Processes
import Testing
import Trace

@testable import TestSupport

/// A seeded program of operations, dependencies, cancellations and calls of helpers, with at most one planted fault.
struct RandomProgram {
    enum Fault: String, CaseIterable {
        case forgottenFinish = "never-finished"
        case wrongKey = "missing-notification"
        case notifyingUnderLock = "deadlock"
        case cycle = "dependency-cycle"
        case suspension = "queue-stopped"
        case secondEnqueue = "enqueued-twice"
        case ignoredDependency = "dependency-ignored"
        case secondFinish = "finished-twice"

        var outcome: Outcome {
            self == .secondEnqueue ? .crashed : [.ignoredDependency, .secondFinish].contains(self) ? .completed : .hung
        }
    }

    let fault: Fault?
    let source: String

    init(seed: UInt64) {
        var random = Seeded(state: seed)
        fault = seed.isMultiple(of: 2) ? nil : Fault.allCases[Int(seed / 2) % Fault.allCases.count]
        let count = Int.random(in: 2...9, using: &random)
        var lines = ["let queues = [OperationQueue(), OperationQueue()]"]
        for queue in 0..<2 {
            lines.append(
                "queues[\(queue)].maxConcurrentOperationCount = \([1, 2, 4, -1].randomElement(using: &random)!)")
        }
        for index in 0..<count {
            let delay = Double(Int.random(in: 0...8, using: &random)) / 1000
            let work = "print(\(index)); \(Self.sideCalls.randomElement(using: &random)!)"
            let kinds = [
                "BlockOperation { \(work) }", "Work { job in \(work); job.finish() }",
                "Work { job in DispatchQueue.global().asyncAfter(deadline: .now() + \(delay)) { \(work); job.finish() } }",
                "Work { job in Task { \(work); job.finish() } }",
                "Work { job in Thread.detachNewThread { Thread.sleep(forTimeInterval: \(delay)); \(work); job.finish() } }",
            ]
            lines.append("let op\(index): Operation = \(kinds.randomElement(using: &random)!)")
            for earlier in 0..<index where Int.random(in: 0..<4, using: &random) == 0 {
                lines.append("op\(index).addDependency(op\(earlier))")
            }
            if Int.random(in: 0..<5, using: &random) == 0 { lines.append("op\(index).cancel()") }
        }
        for index in (0..<count).shuffled(using: &random) {
            lines.append("queues[\(Int.random(in: 0...1, using: &random))].addOperation(op\(index))")
        }
        let waits = "for queue in queues { queue.waitUntilAllOperationsAreFinished() }"
        // The fault comes once the rest is over, so that what is printed before a hang is the same on every run.
        lines += [waits, "print(\"planting\"); fflush(nil)", Self.planting(fault), waits, "print(\"end\")"]
        let faultyBase =
            switch fault {
            case .wrongKey: soundBase.swapping("\"isFinished\"", for: "\"isDone\"")
            case .notifyingUnderLock:
                soundBase.swapping("lock.withLock { phase = next }", for: "lock.lock(); phase = next")
            case .secondFinish: soundBase.swapping("guard old != next else { return }", for: "")
            default: soundBase
            }
        source = ([soundBase, faultyBase.swapping("class Job", for: "class Faulty"), Self.classes] + lines).joined(
            separator: "\n")
    }

    /// What an app's operations call on the side. None prints, since nothing waits for it.
    private static let sideCalls = [
        "_ = 0", "Log.shared.write(1)", "Cache.shared.store(1)", "_ = Cache.shared.count; Log.shared.write(2)",
        "Listener.shared.tell(1)", "Listener.shared.queue.async { Listener.shared.callback?(1) }",
    ]

    private static let classes = """
        final class Log: @unchecked Sendable {
            static let shared = Log()
            let queue = DispatchQueue(label: "log")
            var lines: [Int] = []
            func write(_ line: Int) { queue.async { usleep(2000); self.lines.append(line) } }
        }
        final class Cache: @unchecked Sendable {
            static let shared = Cache()
            let queue = DispatchQueue(label: "cache", attributes: .concurrent)
            var values: [Int] = []
            var count: Int { queue.sync { values.count } }
            func store(_ value: Int) { queue.async(flags: .barrier) { self.values.append(value) } }
        }
        final class Listener: @unchecked Sendable {
            static let shared = Listener()
            let queue = DispatchQueue(label: "callbacks"), operations = OperationQueue()
            let callback: (@Sendable (Int) -> Void)? = { _ in usleep(1000) }
            func tell(_ value: Int) { operations.addOperation { self.callback?(value) } }
        }
        final class Work: Job, @unchecked Sendable {
            let body: @Sendable (Job) -> Void
            init(_ body: @escaping @Sendable (Job) -> Void) { self.body = body }
            override func main() { body(self) }
        }
        final class Late: Faulty, @unchecked Sendable {
            override func main() { Thread.detachNewThread { Thread.sleep(forTimeInterval: 0.2); self.finish(); self.finish() } }
        }
        final class Eager: Operation, @unchecked Sendable { override var isReady: Bool { true } }
        """

    private static func planting(_ fault: Fault?) -> String {
        let pair = "let (a, b) = (BlockOperation(), BlockOperation()); "
        return switch fault {
        case nil: ""
        case .forgottenFinish: "queues[0].addOperation(Work { _ in })"
        case .wrongKey, .notifyingUnderLock, .secondFinish: "queues[0].addOperation(Late())"
        case .cycle:
            pair + "a.addDependency(b); b.addDependency(a); queues[0].addOperation(a); queues[1].addOperation(b)"
        case .suspension: "queues[1].isSuspended = true; queues[1].addOperation {}"
        case .secondEnqueue: "queues[0].addOperation(op0)"
        case .ignoredDependency: pair + "let e = Eager(); e.addDependency(a); queues[0].addOperation(e)"
        }
    }
}

/// Whether every thread of a process waits with no deadline, and none has run meanwhile.
///
/// A timer could still wake one, so the programs set none once they have begun to plant their fault.
private func isAsleepForGood(_ process: pid_t) -> Bool {
    let before = KernelThread.all(of: process)
    // An idle thread of the pool waits with a deadline, and leaves when that comes.
    let mayWake = before.contains { if case .endless = $0.wait { false } else { $0.wait != .poll } }
    return !before.isEmpty && !mayWake && KernelThread.all(of: process) == before
}

/// How a program ends with no probe.
private func runUnwatched(_ path: String) async throws -> (outcome: Outcome, printed: [String]) {
    let output = Descriptor(open("\(path).out", O_WRONLY | O_CREAT | O_CLOEXEC, 0o600))
    let child = try ChildProcess(
        [try #require(Environment.find("swift")), path],
        environment: ["SWIFT_BACKTRACE": "enable=no", "LLVM_DISABLE_SYMBOLIZATION": "1"],
        descriptors: [nil, output.raw, nil])
    try await waitUntil("it ends or hangs") {
        try child.poll() != nil || Files.text(at: "\(path).out").contains("planting") && isAsleepForGood(child.id)
    }
    let outcome: Outcome = child.poll().map { $0 == .status(0) ? .completed : .crashed } ?? .hung
    return (outcome, try Files.text(at: "\(path).out").split(separator: "\n").map(String.init))
}

/// OPLAB_PROGRAMS sets how many are tried.
private let programCount = Environment.value("OPLAB_PROGRAMS").flatMap { UInt64($0) } ?? (runsEverything ? 16 : 1)

@Test(arguments: 0..<programCount)
func watchingChangesNothing(seed: UInt64) async throws {
    let sandbox = try Sandbox()
    let program = RandomProgram(seed: seed)
    let path = try sandbox.write("random.swift", program.source)
    let watched = try await sandbox.oplab("run", path, "--json", "--timeout", "60").trace
    let unwatched = try await runUnwatched(path)
    #expect(watched.ending.outcome == unwatched.outcome && watched.printed.sorted() == unwatched.printed.sorted())
    #expect(watched.codes == [program.fault?.rawValue].compactMap(\.self))
    #expect(unwatched.outcome == program.fault?.outcome ?? .completed)
}
