import Testing

@testable import Runner

struct CrowdingTests {
    @Test func timeThatOthersTookIsGivenBackOnceUntilTheProgramHasHadItsTime() {
        var crowding = Crowding()
        #expect(crowding.takeLostTime(computed: 1, keptWaiting: 4, timeout: 5) == 4)
        #expect(crowding.takeLostTime(computed: 5, keptWaiting: 4, timeout: 5) == 0)
        #expect(crowding.takeLostTime(computed: 1, keptWaiting: 8, timeout: 5) == 4)
        #expect(crowding.takeLostTime(computed: 1, keptWaiting: 12, timeout: 5) == 4)
        #expect(crowding.takeLostTime(computed: 5, keptWaiting: 14, timeout: 5) == 0)
    }

    @Test func aProgramThatSleepsOrCrowdsItselfIsGivenNothing() {
        var crowding = Crowding()
        #expect(crowding.takeLostTime(computed: 0, keptWaiting: 0.05, timeout: 5) == 0)
        #expect(crowding.takeLostTime(computed: 10, keptWaiting: 4, timeout: 5) == 0)
    }
}
