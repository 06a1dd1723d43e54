/// A map from a line of the copy that the compiler saw back to the source that it came from.
package struct LineMap: Codable, Sendable, Equatable {
    /// The step between files in the numbers of moved lines. Code that moves to another file is numbered
    /// `(file + 1) * movedLineStep + line`, since the compiler's statement marks would otherwise name the file that it
    /// moved to. The probe's statements.c reads the same numbers.
    static let movedLineStep: Int = 1_000_000

    /// What the compiler calls each source.
    let sourceNames: [String]
    /// The names of the files that the compiler was given.
    let generatedNames: [String]

    /// The source and line that a compiler message is about. Generated code counts as a source past the last.
    package func origin(file: String, line: Int) -> (file: Int, line: Int)? {
        if let index = sourceNames.firstIndex(of: file) { return (index, line % Self.movedLineStep) }
        return generatedNames.contains(file) ? (sourceNames.count, line) : nil
    }

    /// The source and line of a path in debugging information, which puts the build's folder in front of a name.
    package func origin(pathEnding path: Substring, line: Int) -> (file: Int, line: Int)? {
        let names = sourceNames.filter { path.hasSuffix($0.hasPrefix("/") ? $0 : "/" + $0) }
        return names.max { $0.count < $1.count }.flatMap { origin(file: $0, line: line) }
    }

    /// The number that a line of this file goes by in any other.
    static func movedLine(_ line: Int, ofFile file: Int) -> Int { (file + 1) * movedLineStep + line }
}
