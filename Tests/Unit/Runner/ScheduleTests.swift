import Runner
import Testing

@testable import TestSupport

struct ScheduleTests {
    @Test(arguments: ["17:9@1", "3/2:1@4", "5:0@2", "5:3@1b"])
    func aScheduleReadsBack(_ text: String) throws { #expect(try Schedule(text).description == text) }

    @Test(arguments: ["", "17", "0:1", "a:b", "1:2@", "1:2@b", "1:2@1bb", "9999/1:1", "1:99999999999999999999"])
    func nonsenseIsNoSchedule(_ text: String) { #expect(throws: (any Error).self) { try Schedule(text) } }
}
