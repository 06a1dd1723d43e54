// The scenarios of `oplab check`, which supplies makeSubject(_:) and announceEnqueue(of:). Nothing here blocks the main
// thread, since the class under test may need it. It shares a module with the user's code, so its names are private or
// unlikely.
import Foundation

typealias CheckedWork = (_ finish: @escaping () -> Void) -> Void

struct CheckFailure: Error {}

@_silgen_name("oplab_work_begins") func noteWorkBegins(_ operation: Foundation.Operation)

/// The last step of the work. With nothing but its finish, the work would be taken for a watchdog.
func checkWorkEnds() {}

/// A made-up text may be used as a path, where an empty one would mean the current folder.
var checkText: String { "oplab-sample" }

var checkAddress: URL { checkRequire(URL(string: "https://oplab.invalid/\(checkText)")) }

/// The path of a file that is not there yet.
func checkFile() -> URL { FileManager.default.temporaryDirectory.appendingPathComponent("oplab-check-\(UUID())") }

func checkRequire<Value>(_ value: Value?) -> Value {
    guard let value else { fatalError("the initializer refused its arguments") }
    return value
}

func checkOnMainThread(_ body: @escaping @MainActor () -> Void) {
    guard Thread.isMainThread else { return DispatchQueue.main.async { body() } }
    MainActor.assumeIsolated(body)
}

/// True for the first attempt in the scenario "failing", so that a class that tries again gets through.
func checkWorkFails() -> Bool { attempts == 1 }
private var attempts = 0

/// What `check` has read off the class.
private func subjectIs(_ trait: String) -> Bool {
    ProcessInfo.processInfo.environment["SUBJECT"]?.contains(trait) == true
}

/// A class that has work of its own ignores this.
@MainActor private func subject(_ work: @escaping CheckedWork) -> Foundation.Operation {
    makeSubject { finish in
        Swift.print("work begins")
        work(finish)
    }
}

private func later(_ body: @escaping () -> Void) {
    DispatchQueue.global().asyncAfter(deadline: .now() + 0.03) { body() }
}

private func cancel(_ operation: Foundation.Operation) {
    if subjectIs("cancels-on-main") { checkOnMainThread { operation.cancel() } } else { operation.cancel() }
}

/// Everything is kept, so that a fault shows as a finding and not as a crash.
private var kept: [Foundation.Operation] = []
private let checkQueue = Foundation.OperationQueue()
checkQueue.name = "the queue"
if subjectIs("starts-on-main") { checkQueue.underlyingQueue = .main }

/// Adds the operation, and a block that has to wait for it.
private func add(_ operation: Foundation.Operation, then body: @escaping () -> Void = { Swift.print("next") }) {
    let next = Foundation.BlockOperation { body() }
    next.name = "next"
    next.addDependency(operation)
    kept.append(operation)
    announceEnqueue(of: operation)
    checkQueue.addOperations([operation, next], waitUntilFinished: false)
}

@MainActor private func watchFlagsAndCompletion() {
    let watched = subject { finish in
        later {
            if !kept[0].isExecuting { Swift.print("check: isExecuting is false during the work") }
            finish()
        }
    }
    if !subjectIs("own-completion-block") {
        Swift.print("check: it has a completion block")
        let own = watched.completionBlock
        watched.completionBlock = {
            own?()
            Swift.print("check: the completion block runs")
        }
    }
    add(watched) {
        // The class may change its two flags one after the other.
        for _ in 0..<100 where watched.isExecuting { usleep(2000) }
        if watched.isExecuting { Swift.print("check: isExecuting is true after the finish") }
    }
}

@MainActor private func cancelMidRun() {
    guard subjectIs("own-work") else {
        return add(
            subject { finish in
                later {
                    cancel(kept[0])
                    later(finish)
                }
            })
    }
    // On a serial queue, the cancel comes as soon as start() has returned. The timer is for a start() that takes long.
    let lane = checkQueue.underlyingQueue ?? DispatchQueue(label: "lane")
    checkQueue.underlyingQueue = lane
    add(subject { _ in })
    // Reading isCancelled here would count as the class's having heard.
    var hasCancelled = false
    let cancelOnce = {
        DispatchQueue.main.async { if !Swift.exchange(&hasCancelled, with: true) { kept[0].cancel() } }
    }
    lane.async { cancelOnce() }
    later(cancelOnce)
}

@MainActor private func cancelWhileWaiting() {
    let dependency = Foundation.BlockOperation {}
    let waiting = subject { finish in later(finish) }
    waiting.addDependency(dependency)
    add(waiting)
    // Cancelling makes it ready, and a running queue would race with the rest of its cancel().
    checkQueue.isSuspended = true
    waiting.cancel()
    let isStillWaiting = !waiting.isReady && !waiting.isFinished
    checkQueue.isSuspended = false
    later {
        if isStillWaiting, !waiting.isReady, !waiting.isExecuting, !waiting.isFinished {
            Swift.print("check: cancelled, and still not ready")
        }
        checkQueue.addOperation(dependency)
    }
}

@MainActor private func runMany() {
    // Serial queues get threads of their own. Linux's shared pool grows only once a second, so a sound class that
    // guards its state with a barrier would starve it.
    let lanes = (0..<8).map { DispatchQueue(label: "lane \($0)") }
    let queues = lanes.prefix(4).map { lane in
        let queue = Foundation.OperationQueue()
        queue.underlyingQueue = checkQueue.underlyingQueue ?? lane
        return queue
    }
    // Real work takes its time.
    for index in 0..<(subjectIs("own-work") ? 4 : 200) {
        kept.append(subject { finish in lanes[4 + index % 4].asyncAfter(deadline: .now() + 0.03) { finish() } })
    }
    // An app reads the flags from threads of its own. The first pass comes before any work, because the Swift runtime
    // takes locks the first time through, and those would order the threads and hide a race.
    Thread.detachNewThread { [kept] in
        for pass in 0..<200 {
            guard kept.count(where: { $0.isExecuting || !$0.isFinished }) > 0 else { break }
            if pass == 1 {
                DispatchQueue.main.async {
                    kept.forEach(announceEnqueue)
                    for index in kept.indices { queues[index % 4].addOperation(kept[index]) }
                }
            }
            usleep(2000)
        }
    }
}

@MainActor private func run(_ scenario: String?) {
    switch scenario {
    case "at-once":
        add(subject { finish in finish() })
    case "twice":
        add(
            subject { finish in
                later {
                    finish()
                    finish()
                }
            })
    case "failing":
        add(
            subject { finish in
                attempts += 1
                later(finish)
            })
    case "flags":
        watchFlagsAndCompletion()
    case "cancel-before-start":
        checkQueue.isSuspended = true
        add(subject { finish in later(finish) })
        kept[0].cancel()
        checkQueue.isSuspended = false
    case "cancel-mid-run", "cancel-failing":
        cancelMidRun()
    case "cancel-waiting":
        cancelWhileWaiting()
    case "cancel-any-time":
        // A thread that is held waits for this timer, so each schedule puts the cancel before another statement.
        let cancelled = subject { finish in later { later(finish) } }
        later { cancel(cancelled) }
        add(cancelled)
    case "dependencies":
        let (first, second) = (subject { finish in later(finish) }, subject { finish in later(finish) })
        second.addDependency(first)
        add(second)
        announceEnqueue(of: first)
        later { checkQueue.addOperation(first) }
    case "manual-start":
        kept.append(subject { finish in later(finish) })
        let isInBackground = subjectIs("own-work") && !subjectIs("starts-on-main")
        if isInBackground { DispatchQueue.global().async { kept[0].start() } } else { kept[0].start() }
    case "many":
        runMany()
    default:
        add(subject { finish in later(finish) })
    }
}

MainActor.assumeIsolated { run(ProcessInfo.processInfo.environment["SCENARIO"]) }
