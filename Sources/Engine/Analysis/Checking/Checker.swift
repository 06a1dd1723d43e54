import Building
import Embedded
import Messages
import Runner
import SwiftSource
import Trace

/// The program that puts a class through the scenarios, each in a process of its own.
package struct Checker: Sendable {
    package let convention: Convention
    private static let subjectFile = "check-subject.swift"
    private static let scenariosFile = "check-scenarios.swift"
    /// Short names for the files that the checker adds, for use where there is little room.
    package static let shortNames: [String: String] = [subjectFile: "subject", scenariosFile: "scenarios"]

    /// The user's sources, then the subject and the scenarios.
    package let program: Program
    /// The indices of the user's sources.
    let usersFiles: Range<Int>

    init(_ base: Program, convention: Convention) {
        self.convention = convention
        usersFiles = base.sources.indices
        var program = base
        program.ownFileCount = base.ownFileCount ?? base.sources.count
        if !base.settings.isUsual {
            // The scenarios are written for the usual settings.
            program.modules = [Program.Module(files: usersFiles, settings: base.settings)]
            program.settings = SwiftSettings()
        }
        program.sources += [
            SourceFile(name: Self.subjectFile, text: convention.source),
            SourceFile(
                name: Self.scenariosFile, text: Embedded.text(at: "Resources/scenarios.swift") ?? ""),
        ]
        program.entryFile = program.sources.count - 1
        self.program = program
    }

    var subject: OperationClass { convention.operationClass }

    /// What was worked out about the class, for the user to correct if it is wrong.
    package var summary: Message {
        guard !convention.runsOwnWork else {
            return Message("Checking \(convention.className). Its own work runs as it is written.")
        }
        return Message(
            "Checking \(convention.className). Its work starts in \(convention.start), and finishes by \(convention.finish)."
        )
    }

    func options(for scenario: Scenario, timeout: Double) -> RunOptions {
        let traits = [
            "own-work": convention.runsOwnWork,
            "own-completion-block": subject.declaration(of: "completionBlock") != nil,
            "starts-on-main": subject.bodies(of: "start").contains(where: \.member.insistsOnMainThread),
            "cancels-on-main": subject.insistsOnMainThread(from: ["cancel"]),
        ]
        var options = RunOptions()
        options.environment = [
            "SCENARIO": scenario.rawValue, "OPLAB_REPLY": scenario.reply,
            "SUBJECT": traits.filter(\.value).keys.sorted().joined(separator: " "),
        ]
        options.timeout = timeout
        options.fileAccess = .confined
        return options
    }

    /// Whether the fault is in the code that was written for the check, and not in the user's.
    func isAtFault(for failure: CompileFailure) -> Bool {
        failure.messages.allSatisfy { !usersFiles.contains($0.place?.file ?? .max) }
    }
}
