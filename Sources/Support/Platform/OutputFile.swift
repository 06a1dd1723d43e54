import Glibc
import Messages

/// A path that the user gave for a command's result. Writing to it never destroys the user's own work.
package struct OutputFile {
    /// How many bytes of a file's start are read to tell what wrote it.
    private static let openingBytes = 1024

    private let path: String
    private let isEarlierResult: (_ opening: String) -> Bool

    /// Throws at once if the file may not be replaced, so that no work is done in vain.
    ///
    /// `isEarlierResult` is given the start of a file that is already there.
    package init(_ path: String, replacing isEarlierResult: @escaping (_ opening: String) -> Bool) throws(Failure) {
        self.path = path
        self.isEarlierResult = isEarlierResult
        try requireReplaceable()
    }

    /// Writes the text, after checking again that the file may be replaced.
    package func write(_ text: String) throws(Failure) {
        // The file may have been saved meanwhile, and a path with `..` leads to it only once its folders are there.
        try Files.makeFolder(Files.folder(of: path))
        try requireReplaceable()
        try Files.write(text, to: path)
    }

    private func requireReplaceable() throws(Failure) {
        guard Files.isRegular(path), !isEarlierResult(opening) else { return }
        if [path, Files.resolve(path)].contains(where: { $0.lowercased().hasSuffix(".swift") }) {
            throw Failure(tr("\(path) is a Swift file, and would be overwritten."), fix: tr("Choose another name."))
        }
        guard Files.status(path)?.st_size != 0 else { return }
        throw Failure(
            tr("\(path) exists already, and is not an earlier export."),
            fix: tr("Choose another name, or delete that file first."))
    }

    /// The start of the existing file, or an empty string if it cannot be read.
    private var opening: String {
        let file = Descriptor(open(path, O_RDONLY | O_CLOEXEC))
        return String(decoding: (file.readAvailable() ?? []).prefix(Self.openingBytes), as: UTF8.self)
    }
}
