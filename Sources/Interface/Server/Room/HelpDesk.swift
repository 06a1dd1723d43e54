import Course
import Dispatch
import FoundationEssentials
import Platform
import Web

/// Raised hands, the instructor's look at a learner's work, and that work on the projector.
final class HelpDesk: Sendable {
    /// A learner's work as it was when they agreed to its being shown.
    private struct ShownWork: Codable {
        let learner: String
        let patches: [Patch]
    }

    private struct State {
        var shown: ShownWork?
        /// When the instructor's board last asked for each learner's work.
        var looks: [String: Double] = [:]
    }

    /// A board that shows someone's work asks for it again well within so many seconds.
    private static let lookSeconds = 4.0

    private let served: ServedCourse
    private let projector: Participant
    private let shownWorkPath: String
    private let state = Monitor(State())

    init(served: ServedCourse, projector: Participant, in folder: RoomFolder) {
        self.served = served
        self.projector = projector
        shownWorkPath = folder.shownWorkPath
        project((try? Files.bytes(at: shownWorkPath)).flatMap { decoded(ShownWork.self, from: $0) })
    }

    /// The number of the learner whose work is on the projector.
    var shownLearner: String? { state.current.shown?.learner }

    func showing(of record: LearnerRecord) -> Showing {
        shownLearner == record.number ? .yes : record.participation.isAskedToShow ? .asked : .no
    }

    /// Shows a learner where their call for help stands.
    func inform(_ learner: Participant) {
        guard let record = learner.record else { return }
        let isLookedAt = Clock.now - (state.current.looks[record.number] ?? -.infinity) < Self.lookSeconds
        learner.say { .hand(isRaised: record.participation.handRaised != nil) }
        learner.say { .help(isLookedAt: isLookedAt, showing: showing(of: record)) }
    }

    func setHand(of learner: Participant, raised: Bool) throws {
        try change(learner) { $0.handRaised = raised ? $0.handRaised ?? Date() : nil }
    }

    /// A learner's work, for the instructor. The learner is told for as long as the board goes on asking for it.
    func look(at learner: Participant) throws -> [Patch] {
        state.change { $0.looks[learner.record?.number ?? ""] = Clock.now }
        inform(learner)
        DispatchQueue.global().asyncAfter(deadline: .now() + Self.lookSeconds) { [self] in inform(learner) }
        return try work(of: learner)
    }

    func askToShow(workOf learner: Participant) throws { try change(learner) { $0.isAskedToShow = true } }

    /// Puts a learner's work on the projector, if they were asked. Whoever's it replaces has to be informed.
    func consent(by learner: Participant) throws {
        guard let record = learner.record, record.participation.isAskedToShow else { throw Refusal.notAsked }
        let shown = ShownWork(learner: record.number, patches: try work(of: learner))
        try Files.write(jsonLine(shown), to: shownWorkPath)
        project(shown)
        try change(learner) { $0.isAskedToShow = false }
    }

    /// Takes a learner's work off the projector, and ends any question about it.
    func takeDown(workOf learner: Participant) throws {
        if shownLearner == learner.record?.number {
            Files.remove(shownWorkPath)
            project(nil)
        }
        try change(learner) { $0.isAskedToShow = false }
    }

    private func work(of learner: Participant) throws -> [Patch] {
        let course = served.course
        let position = course.resuming(at: learner.record?.progress.current)
        let text = try learner.files.contents(at: course.key(position)).text
        return [.code(text, at: position, of: course)] + learner.lastRun
    }

    private func project(_ shown: ShownWork?) {
        state.change { state in
            state.shown = shown
            guard let shown else { return projector.screen.uncover() }
            projector.screen.cover(with: shown.patches + [.takingDown(workOf: shown.learner)])
        }
    }

    private func change(_ learner: Participant, _ body: (inout LearnerRecord.Participation) -> Void) throws {
        learner.record?.change { body(&$0.participation) }
        inform(learner)
        try learner.record?.save()
    }
}
