import Building
import Messages
import Testing
import Tutorial

@testable import TestSupport

@Test func pastTheLimitOfInputsARestartMakesRoom() throws {
    let runner = ProgramRunner(builder: Builder(cache: Cache(folder: sharedCacheFolder))) { _ in }
    let typed = TypedProgram(example: nil, inputLimit: 1, on: runner)
    #expect(try typed.enter("let a = 1") == .success)
    #expect { try typed.enter("let a = 1") } throws: { ($0 as? Failure)?.sentence.contains("restart") == true }
    #expect(try typed.launch().program.sources[0].text.contains("let a = 1"))
    try typed.restart()
    #expect(try typed.enter("let a = 1") == .success)
}
