import Platform
import SwiftSource
import Trace

/// The paths of the files in a folder that declare what some tests use, and what those files use in turn.
///
/// It is empty unless the sources are tests. A file with tests or top-level code of its own is never taken.
func filesUnderTest(by sources: [SourceFile], in folder: String) throws -> [String] {
    // Most programs are no tests, and need not be parsed to know it.
    guard sources.contains(where: { $0.text.contains("XCTestCase") || $0.text.contains("@Test") }) else { return [] }
    var taken = try sources.map { try Outline($0.text, name: $0.name) }
    guard taken.contains(where: \.holdsTests) else { return [] }
    var others = Files.names(in: folder).filter { name in
        name.hasSuffix(".swift") && !name.hasPrefix(".") && !sources.contains { $0.name == name }
    }.compactMap { name -> (path: String, outline: Outline)? in
        let path = "\(folder)/\(name)"
        guard Files.isRegular(path), let text = try? Files.text(at: path, limit: Limits.sourceBytes),
            let outline = try? Outline(text, name: name), outline.isLibrary
        else { return nil }
        return (path, outline)
    }
    var paths: [String] = []
    while let index = others.firstIndex(where: { $0.outline.supplies(taken) }) {
        let (path, outline) = others.remove(at: index)
        paths.append(path)
        taken.append(outline)
    }
    return paths
}
