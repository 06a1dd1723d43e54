import Embedded
import SwiftSource
import Trace

extension TypedScope {
    private static let libraryName = "AsyncOperations"

    /// Creates the scope of a prompt before anything is typed: the library, and the example's types and functions.
    package init(example: SourceFile?) {
        let library = Embedded.text(at: "Sources/\(Self.libraryName)/\(Self.libraryName).swift") ?? ""
        // An example that cannot be read has no declarations, and running it says why.
        let declared = example.flatMap {
            (try? TypedSource($0.text, name: $0.name)) ?? (try? TypedSource("", name: $0.name))
        }
        self.init(example: declared, library: try? TypedSource(library, name: Self.libraryName))
    }
}
