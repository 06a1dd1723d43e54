import Course
import FoundationEssentials
import Testing

@testable import TestSupport
@testable import Tutorial

struct TalkTests {
    let course: Course
    let demo: Track

    init() throws {
        course = try Course.builtIn
        demo = try course.track(named: "demo")
    }

    func parts(of talk: Talk) -> [Talk.Part] {
        var (talk, parts) = (talk, [talk.part])
        while talk.nextPart != nil {
            talk.make(.forward)
            parts.append(talk.part)
        }
        return parts
    }

    @Test func aRoomVotesTwiceBeforeAQuestionIsRun() {
        var (alone, inRoom) = (Talk(demo, of: course), Talk(demo, of: course, takesVotes: true))
        alone.make(.jump(slot: 1))
        inRoom.make(.jump(slot: 1))
        #expect(parts(of: alone) == [.opening, .question, .run, .verdict, .explanation] && !alone.awaitsVotes)
        #expect(parts(of: inRoom) == [.opening, .question, .split, .secondVote, .run, .verdict, .explanation])
        for move in [Talk.Move.forward, .forward, .back] { inRoom.make(move) }
        #expect(inRoom.part == .question && inRoom.awaitsVotes)
        inRoom.make(.endVoting)
        #expect(inRoom.part == .run && !inRoom.awaitsVotes)
    }

    @Test func aQuestionThatHasBeenRunKeepsItsResultAndIsNotVotedOnAgain() throws {
        var talk = Talk(demo, of: course, takesVotes: true)
        for move in [Talk.Move.jump(slot: 1), .forward, .endVoting] { talk.make(move) }
        talk.note(result: [1])
        #expect(talk.result == nil)
        talk = try Talk(at: talk.cue, of: course, takesVotes: true)
        for move in [Talk.Move.back, .jump(slot: 1), .forward] { talk.make(move) }
        #expect(parts(of: talk) == [.question, .run, .verdict, .explanation] && !talk.isVoteOpen)
        talk.note(result: [2])
        for _ in 1...2 { talk.make(.forward) }
        #expect(talk.result == [1])
    }

    @Test func aTalkFromAnotherDayGoesOnWithItsClockAtThePlan() throws {
        let cue = Cue(track: "demo", slot: 1, step: nil, part: .opening, start: .distantPast, results: [:])
        var talk = try Talk(at: cue, of: course)
        #expect(talk.isStale)
        talk.resetClock()
        #expect(!talk.isStale && talk.elapsedSeconds >= demo.slots[0].minutes * 60)
    }

    @Test func theDemoShowsTheFixAfterTheHang() throws {
        let keys = demo.slots.filter { !$0.isCuttable }.compactMap(\.position).map(course.key)
        #expect(keys.suffix(2) == ["forgotten-finish/hang", "forgotten-finish/defer"])
    }

    @Test func noMoveLeavesTheTrackAndACueBringsEachPlaceBack() throws {
        let moves: [Talk.Move] = [
            .forward, .forward, .forward, .back, .cut, .endVoting, .jump(slot: -1), .jump(slot: .max),
        ]
        var random = Seeded(state: 1)
        var talk = Talk(demo, of: course, takesVotes: true)
        for _ in 1...100 {
            talk.make(try #require(moves.randomElement(using: &random)))
            #expect((0...demo.slots.count).contains(talk.index))
            #expect(try Talk(at: talk.cue, of: course, takesVotes: true).cue == talk.cue)
        }
    }

    @Test func aLearnerIsLedAlongTheTrackAndElsewhereThroughTheCourse() throws {
        let route = Route(through: course, along: demo)
        #expect(route.first == demo.positions[0] && route.steps(from: route.first) == demo.positions)
        #expect(route.step(before: demo.positions[2]) == demo.positions[1] && route.step(before: route.first) == nil)
        #expect(route.steps(from: course.positions[0]) == course.positions)
    }
}
