import Messages
import Trace

/// Rings of waits that pass through a blocked thread. `guessing` lets a semaphore wait for whatever cannot run.
func deadlocks(_ run: Evidence, guessing: Bool) -> [Finding] {
    guard
        !guessing || run.ending.isStuck
            || !run.outsideHelpMayCome && !run.ledger.operations.contains(where: run.graph.isLive)
    else { return [] }
    var covered: Set<WaitGraph.Node> = []
    // A ring is told from a worker's side where it can be: the main thread is usually just waiting for the end.
    return run.ledger.threads.sorted { $0.number > $1.number }.compactMap { thread in
        guard !covered.contains(.thread(thread.number)),
            let ring = run.graph.ring(from: .thread(thread.number), guessing: guessing)
        else { return nil }
        covered.formUnion(ring + run.graph.waiters(on: ring))
        return finding(thread, ring: ring, run)
    }
}

private func finding(_ thread: Ledger.ThreadFact, ring: [WaitGraph.Node], _ run: Evidence) -> Finding {
    var details = zip(ring, ring.dropFirst() + [ring[0]]).compactMap { describe($0, waitingOn: $1, run) }
    let inRing = ring.compactMap { if case .operation(let label) = $0 { label } else { nil } }
    if inRing.isEmpty, let op = thread.op { details += run.waitingBehind([op]) }
    if let key = thread.stance.notifying {
        return Finding(
            .deadlock, tr("\(thread.op ?? "") sent did \(key) while holding the lock that \(key) needs."),
            op: thread.op, place: thread.place,
            details: [tr("The queue reads \(key) inside didChangeValue, on the same thread.")] + details,
            fix: tr("Lock only the stored state, and send the notifications outside the lock."))
    }
    let needsMain = ring.contains(.thread(Event.mainThread)) && ring.count > 1 && thread.stance.waitsFor != .lock
    let fix =
        switch thread.stance.waitsFor {
        case _ where needsMain:
            tr("Do not block the main thread. Use a completion block or a dependency, or run its run loop.")
        case .sync: tr("Use async, or call the code directly when it is already on that queue.")
        case .lock:
            tr("Let go of the lock or queue before calling code that takes it, and take two in one order.")
        default: tr("Do not wait inside an operation for work on its own queue. Add a dependency instead.")
        }
    return Finding(
        .deadlock, tr("A wait on \(run.name(ofThread: thread.number)) blocks the very thing that it waits for."),
        op: thread.op, place: thread.place, details: details, fix: fix)
}

private func describe(_ node: WaitGraph.Node, waitingOn next: WaitGraph.Node, _ run: Evidence) -> String? {
    switch (node, next) {
    case (.thread(let number), _): return run.ledger.threads.first { $0.number == number }.map(run.describe)
    case (.work(let index), _): return run.describe(run.ledger.pending[index])
    case (.operation(let label), .thread(let number)):
        return tr("\(label) cannot finish until \(run.name(ofThread: number)) goes on.")
    case (.operation(let label), .work): return tr("\(label) is not finished.")
    case (.operation(let label), .operation(let other)):
        guard let operation = run.ledger[label], operation.isWaiting, !operation.dependencies.contains(other)
        else { return tr("\(label) waits for \(other).") }
        return tr("\(label) needs a place in \(operation.queue ?? ""), and \(other) is taking it.")
    }
}

/// The account of last resort for a program that is known to be stuck.
func endlessWait(_ run: Evidence) -> Finding {
    let blocked = run.ledger.threads.filter { $0.stance.state == .blocked }
    let culprit = blocked.first { ![.operation, .queue].contains($0.stance.waitsFor) } ?? blocked.first
    let waiting = run.ledger.operations.filter(\.isWaiting).map(\.label)
    return Finding(
        .deadlock, tr("The program waits for something that nothing is left to do."),
        op: culprit?.op, place: culprit?.place,
        details: blocked.prefix(4).map(run.describe)
            + (waiting.isEmpty ? [] : [tr("Not yet started: \(list(waiting)).")]),
        fix: tr("Make sure that every path signals, leaves, unlocks or resumes what is waited for."))
}
