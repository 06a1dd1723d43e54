import Foundation
import Platform
import Testing

@testable import TestSupport

struct CountdownTests {
    /// The timeout is put just after the moment at which the pool lets its idle thread go.
    @Test func aStuckRunStaysStuckWhenAnIdleWorkerLeaves() throws {
        let sandbox = try Sandbox()
        let lesson = "pack/04-forgotten-finish"
        try Files.makeFolder("\(sandbox.home)/pack")
        try FileManager.default.copyItem(
            atPath: "\(repository)/Lessons/04-forgotten-finish", toPath: "\(sandbox.home)/\(lesson)")
        let text = try Files.text(at: "\(sandbox.home)/\(lesson)/lesson.md")
        try sandbox.write("\(lesson)/lesson.md", text.swapping("timeout=5 countdown", for: "timeout=5.04 countdown"))
        let terminal = try PseudoTerminal(sandbox, "run", "forgotten-finish/hang", "--lessons", "\(sandbox.home)/pack")
        #expect(try terminal.expect("Hung: ").contains("never-finished"))
        #expect(try terminal.expect("\n").contains("nothing left that could wake it"))
    }
}
