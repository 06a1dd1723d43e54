import Diagnosis
import Testing
import Trace

struct OrderDependentTests {
    @Test(arguments: [true, false])
    func aCompletionBlockIsBlamedWhereverTheThreadWasHeld(_ hasCompletionBlock: Bool) {
        var start = OperationCall(.start)
        start.completion = hasCompletionBlock
        let printed = Event(.output("nil", .stdout), thread: 3, op: "Use")
        let run = Trace([
            Event(.operation(OperationCall(.depend, other: "Fetch")), thread: 1, op: "Use"),
            Event(.operation(start), thread: 2, op: "Fetch"),
            Event(.hold(Hold(.held, column: 1)), thread: 2, op: "Fetch", place: Place(line: 3)),
            printed,
        ])
        let finding = OrderDependent.finding(in: run, printing: [printed], otherwise: [])
        #expect(finding.fix.text.contains("completionBlock") == hasCompletionBlock)
    }
}
