import Course
import Testing

@testable import TestSupport

struct VoteSplitTests {
    let course: Course

    init() throws { course = try Course.builtIn }

    func learner(at key: String, first: [Int]?, second: [Int]? = nil, happened: [Int]? = nil) -> LearnerSummary {
        var (attendance, votes) = (Attendance(), Attendance.Votes())
        (votes.first, votes.second, votes.happened) = (first, second, happened)
        attendance.votes[key] = votes
        return LearnerSummary(name: "", progress: LearnerProgress(), attendance: attendance)
    }

    @Test func bothVotesAreCountedOrElseTheGuessesOfThoseWhoRanItAlone() throws {
        let key = "naive-queue/predict-order"
        var progress = LearnerProgress()
        progress.predictions[key] = LearnerProgress.Guess(answer: [3], right: false)
        let learners = [
            learner(at: key, first: [0], second: [1], happened: [1]), learner(at: key, first: [99], second: [1]),
            LearnerSummary(name: "", progress: progress, attendance: Attendance()),
        ]
        let split = try #require(VoteSplit(at: course.position(key), of: course, among: learners))
        #expect(split.rows.map(\.counts) == [[1, 0], [0, 2], [0, 0]] && split.totals == [1, 2])
        #expect(split.rows.map(\.isRight) == [false, true, false])
        let alone = try #require(VoteSplit(at: course.position(key), of: course, among: [learners[2]]))
        #expect(alone.rows.map(\.counts) == [[0], [0], [1]])
    }

    @Test func theOrderThatCameIsListedThoughNobodyChoseIt() throws {
        let key = "state-tracking/four-notifications"
        let learners = [learner(at: key, first: [0, 1, 2, 3], happened: [2, 0, 3, 1])]
        let split = try #require(VoteSplit(at: course.position(key), of: course, among: learners))
        #expect(split.rows.map(\.counts) == [[1], [0]] && split.rows.map(\.isRight) == [false, true])
    }
}
