/// Files of the repository that were compiled into the binary, so that it needs no checkout.
package enum Embedded {
    /// A hash of the code that decides what is compiled for the child. Cached builds are named by it.
    package static let buildFingerprint: String = embeddedFingerprint

    /// The file at a path from the repository's root.
    package static func text(at path: String) -> String? {
        embeddedFiles.first { file in file.path.withUTF8Buffer { $0.elementsEqual(path.utf8) } }?.text.description
    }

    /// The paths of the files below a folder, relative to it, in order.
    package static func paths(in folder: String) -> [String] {
        let prefix = Array((folder + "/").utf8)
        return embeddedFiles.compactMap { file in
            file.path.withUTF8Buffer {
                $0.starts(with: prefix) ? String(decoding: $0[prefix.count...], as: UTF8.self) : nil
            }
        }.sorted()
    }
}
