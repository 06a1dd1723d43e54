import Embedded
import Messages
import Platform
import Trace

/// A folder of lesson files, in the binary or on disk.
package struct Folder: Sendable, Equatable {
    private static let mostFileBytes = 1 << 20

    package let path: String
    package let isEmbedded: Bool

    /// The course that comes with oplab.
    package static let builtIn: Folder = Folder(path: "Lessons", isEmbedded: true)

    package init(path: String, isEmbedded: Bool = false) {
        self.path = path.count > 1 && path.hasSuffix("/") ? String(path.dropLast()) : path
        self.isEmbedded = isEmbedded
    }

    /// The file or folder of this name inside this folder.
    package subscript(name: String) -> Folder { Folder(path: "\(path)/\(name)", isEmbedded: isEmbedded) }

    /// The sorted names of what is directly inside the folder. Hidden files on disk are left out.
    package var names: [String] {
        guard isEmbedded else { return Files.names(in: path).filter { !$0.hasPrefix(".") } }
        return Set(Embedded.paths(in: path).map { String($0.prefix { $0 != "/" }) }).sorted()
    }

    package func contains(_ name: String) -> Bool {
        isEmbedded ? Embedded.text(at: "\(path)/\(name)") != nil : Files.exists("\(path)/\(name)")
    }

    /// The text of a file, which must be inside the folder.
    package func text(_ name: String) throws(Failure) -> String {
        guard !name.hasPrefix("/"), !name.split(separator: "/").contains("..") else {
            throw Failure(tr("\(name) is outside the lesson's folder."), fix: tr("Move it into \(path)."))
        }
        guard isEmbedded else { return try Files.text(at: "\(path)/\(name)", limit: Self.mostFileBytes) }
        guard let text = Embedded.text(at: "\(path)/\(name)") else { throw Failure(tr("There is no \(path)/\(name).")) }
        return text
    }

    /// Throws unless the file can be read as text.
    func requireText(_ name: String) throws(Failure) { _ = try text(name) }

    /// Writes out a folder that is in the binary.
    package func copy(to target: String) throws(Failure) {
        for name in Embedded.paths(in: path) { try Files.write(text(name), to: "\(target)/\(name)") }
    }

    /// A file as source code, named without its folders.
    package func source(_ name: String) throws(Failure) -> SourceFile {
        SourceFile(name: Files.name(of: name), text: try text(name))
    }
}
