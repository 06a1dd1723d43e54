/// Files of the repository that were compiled into the binary, so that it needs no checkout.
package enum Embedded {
    /// A hash of the code that decides what is compiled for the child. Cached builds are named by it.
    package static let buildFingerprint: String = embeddedFingerprint

    private static let texts = Dictionary(uniqueKeysWithValues: embeddedFiles.map { ($0.path.description, $0.text) })

    /// The file at a path from the repository's root.
    package static func text(at path: String) -> String? { texts[path]?.description }

    /// The paths of the files below a folder, relative to it, in order.
    package static func paths(in folder: String) -> [String] {
        let prefix = folder + "/"
        return texts.keys.filter { $0.hasPrefix(prefix) }.map { String($0.dropFirst(prefix.count)) }.sorted()
    }
}
