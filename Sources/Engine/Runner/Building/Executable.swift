import Messages
import SwiftSource
import Trace

/// A compiled program, ready to be run under the probe.
package struct Executable: Sendable {
    /// What running needs to know of the source. It is cached with the program, so that a second run parses nothing.
    struct Traits: Codable, Sendable {
        static let fileName = "traits.json"

        var notes: [Message]
        /// The support libraries that the program imports.
        let libraries: [String]
        let awaitsAtTopLevel: Bool
        let lineMap: LineMap
        let operationCode: [OperationCode]

        init(of prepared: PreparedProgram) {
            notes = prepared.notes
            libraries = SupportLibrary.all.map(\.name).filter(prepared.imports.contains)
            awaitsAtTopLevel = prepared.awaitsAtTopLevel
            lineMap = prepared.lineMap
            operationCode = prepared.operationCode
        }
    }

    package let program: Program
    let traits: Traits
    /// The path of the executable that loads `library` and runs it.
    let host: String
    /// The path of the program's shared library, or an empty string for a host of typed Swift.
    let library: String
    let libraryFolders: [String]
    let isSanitized: Bool

    /// What the user should know about how the program was compiled.
    package var notes: [Message] { traits.notes }
}

extension Region {
    init(_ code: OperationCode) { self.init(file: code.file, lines: code.lines) }
}
