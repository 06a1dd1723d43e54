import Dispatch
import FoundationEssentials
import Glibc
import Messages
import Platform
import Processes

/// Shares a room's processors, and holds each sandbox to its limits. It sees the sandboxes only through the kernel.
///
/// Turns are granted in the order in which they are due, and the instructor's at once. Most runs mostly sleep, so
/// a turn takes up one of the places only while it is computing. One that has computed for long gives its place up, and
/// yields to all the others.
final class Supervisor {
    /// What has been seen of one sandbox since its latest line.
    struct WorkerLoad {
        /// A sandbox that uses more than this share of a processor is computing.
        private static let computingShare = 0.25

        private(set) var lastLook = -Double.infinity
        private(set) var secondsUsed = 0.0
        private(set) var isComputing = false
        /// Whether the worker was waiting for a line at the last look, with no program of the learner's alive.
        var isAlone = false
        private var total: Double?

        var isHeavy: Bool { secondsUsed > ServerLimits.heavySeconds }

        /// Records a measurement. `newTotal` is all the processor time of the sandbox's processes, which falls when one
        /// ends that nobody collects. On a crowded machine a process gets little of that, but `isRunnable`.
        mutating func record(_ newTotal: Double, isRunnable: Bool = false, at time: Double) {
            let used = max(newTotal - (total ?? newTotal), 0)
            secondsUsed += used
            isComputing = isRunnable || used > (time - lastLook) * Self.computingShare
            total = newTotal
            lastLook = time
        }

        /// Counts the sandbox as computing until it has been looked at again.
        mutating func beginTurn(at time: Double) {
            isComputing = true
            lastLook = time
        }

        mutating func beginLine() { (secondsUsed, isAlone) = (0, false) }
    }

    /// Seconds between looks at a sandbox.
    private enum Interval {
        static let computing = 0.1
        /// The interval while a program sleeps, in its turn or after it.
        static let sleeping = 0.3
        /// The interval for a worker that is alone. Most are, and looking at a hundred takes time from the compiler.
        static let alone = 5.0
    }

    /// A place for each processor. With many more turns computing at once, each would only be slower.
    private let places: Int
    private var loads: [pid_t: (load: WorkerLoad, inputsSent: Int)] = [:]

    private init() { places = ProcessInfo.processInfo.activeProcessorCount }

    /// Watches the participants on a thread of its own, and looks at once when `supervisorSignal` changes.
    static func start(
        supervisorSignal: Monitor<Int>, until end: Cancellation, participants: @escaping @Sendable () -> [Participant]
    ) {
        DispatchQueue(label: "supervisor").async {
            Cancellation.$current.withValue(end) {
                let supervisor = Supervisor()
                var signalsSeen = 0
                while !Cancellation.isRequested {
                    signalsSeen = supervisorSignal.wait(seconds: Interval.computing / 2) { $0 != signalsSeen }
                    supervisor.look(at: participants())
                }
            }
        }
    }

    private func look(at participants: [Participant]) {
        let now = Clock.now
        let active = participants.compactMap { participant in
            participant.activity.map { (participant: participant, activity: $0) }
        }
        let living = Set(active.map(\.activity.process))
        loads = loads.filter { living.contains($0.key) }
        var line: [(participant: Participant, process: pid_t, request: WorkerPhase.Request)] = []
        var freePlaces = places
        for (participant, activity) in active {
            let load = measure(participant, activity, at: now)
            switch activity.phase {
            case .waitingForTurn where activity.isSpeaker:
                freePlaces -= 1
                grantTurn(to: participant, activity.process, at: now)
            case .waitingForTurn(let request, _): line.append((participant, activity.process, request))
            case .inTurn where load.isComputing && !load.isHeavy: freePlaces -= 1
            case .inTurn, .absent, .busy, .idle, .closed: break
            }
        }
        for (waiter, place) in zip(line, Self.placesInLine(of: line.map(\.request), free: freePlaces)) {
            guard place == 0 else {
                waiter.participant.showPlaceInLine(place)
                continue
            }
            grantTurn(to: waiter.participant, waiter.process, at: now)
        }
    }

    private func grantTurn(to participant: Participant, _ process: pid_t, at now: Double) {
        loads[process]?.load.beginTurn(at: now)
        participant.grantTurn()
    }

    /// The place in line of each request, or 0 if it is its turn.
    ///
    /// There is one place to spare for a first result, since a turn is seen to be asleep only some time after it is.
    /// Nobody takes it ahead of someone who was due earlier, who might then wait for good.
    static func placesInLine(of requests: [WorkerPhase.Request], free: Int) -> [Int] {
        var places = Array(repeating: 0, count: requests.count)
        var free = free
        var waiting = 0
        for index in requests.indices.sorted(by: { requests[$0].due < requests[$1].due }) {
            let spare = requests[index].purpose == .firstResult ? 1 : 0
            if waiting == 0, free + spare > 0 {
                free -= 1
            } else {
                waiting += 1
                places[index] = waiting
            }
        }
        return places
    }

    private func measure(_ participant: Participant, _ activity: Participant.Activity, at now: Double) -> WorkerLoad {
        var (load, inputsSent) = loads[activity.process] ?? (WorkerLoad(), activity.worker.inputsSent)
        if inputsSent != activity.worker.inputsSent { load.beginLine() }
        defer { loads[activity.process] = (load, activity.worker.inputsSent) }
        let resting = load.isAlone ? Interval.alone : Interval.sleeping
        guard now - load.lastLook >= (load.isComputing ? Interval.computing : resting) else { return load }
        let processes = ProcessUse.tree(from: activity.process)
        let programs = processes.filter { !activity.worker.ownProcesses.contains($0.id) }
        load.record(
            processes.map(\.processorSeconds).reduce(0, +), isRunnable: programs.contains { $0.isRunnable }, at: now)
        load.isAlone = activity.phase == .idle && programs.isEmpty
        if load.isHeavy { for program in programs { program.runOnlyWhenIdle() } }
        if let limit = Self.passedLimit(
            memory: processes.map(\.memoryBytes).reduce(0, +), load, activity.phase, at: now)
        {
            participant.endWorker(because: Message("Your program passed the room's limit of \(limit)."))
        } else {
            participant.endWorker(ifAwayFor: ServerLimits.absenceSeconds)
        }
        return load
    }

    static func passedLimit(memory: Int, _ load: WorkerLoad, _ phase: WorkerPhase, at now: Double) -> Message? {
        if memory > ServerLimits.memoryBytes { return Message("\(ServerLimits.memoryBytes >> 30) GB of memory") }
        if load.secondsUsed > ServerLimits.processorSeconds {
            return Message("\(seconds(ServerLimits.processorSeconds)) of computing")
        }
        guard case .inTurn(_, let since) = phase, now - since > ServerLimits.turnSeconds else { return nil }
        return Message("\(seconds(ServerLimits.turnSeconds)) for one run")
    }
}
