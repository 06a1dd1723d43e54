import Testing

@testable import Runner

struct CPUContentionTests {
    @Test func timeThatOthersTookIsGivenBackOnceUntilTheProgramHasHadItsTime() {
        var contention = CPUContention()
        #expect(contention.takeLostTime(computed: 1, keptWaiting: 4, timeout: 5) == 4)
        #expect(contention.takeLostTime(computed: 5, keptWaiting: 4, timeout: 5) == 0)
        #expect(contention.takeLostTime(computed: 1, keptWaiting: 8, timeout: 5) == 4)
        #expect(contention.takeLostTime(computed: 1, keptWaiting: 12, timeout: 5) == 4)
        #expect(contention.takeLostTime(computed: 5, keptWaiting: 14, timeout: 5) == 0)
    }

    @Test func aProgramThatSleepsOrCrowdsItselfIsGivenNothing() {
        var contention = CPUContention()
        #expect(contention.takeLostTime(computed: 0, keptWaiting: 0.05, timeout: 5) == 0)
        #expect(contention.takeLostTime(computed: 10, keptWaiting: 4, timeout: 5) == 0)
    }
}
