import CSystem
import FoundationEssentials
import Glibc
import Messages

// Text as editors save it: UTF-8, or UTF-16 with a byte order mark, and any line ending.
extension Files {
    /// A file's text, with plain newlines.
    package static func text(at path: String, limit: Int = defaultLimit) throws(Failure) -> String {
        guard isRegular(path) else { return try text(of: bytes(at: path, limit: limit), from: path) }
        guard access(path, R_OK) == 0 else { throw cannotRead(path) }
        guard status(path)?.st_size ?? 0 <= limit else { throw tooLarge(path, limit: limit) }
        return try decode(fileAt: path, named: path)
    }

    /// The text of bytes that came down a pipe, with plain newlines. `source` names them in a failure.
    package static func text(of bytes: [UInt8], from source: String) throws(Failure) -> String {
        // Foundation works out an encoding only for a file.
        let file = Descriptor(system_memory_file())
        guard file.raw >= 0, Descriptor.write(bytes, to: file.raw) else { throw cannotRead(source) }
        defer { file.close() }
        return try decode(fileAt: "/proc/self/fd/\(file.raw)", named: source)
    }

    /// The text of one line that came down a pipe in UTF-8. `source` names it in a failure.
    package static func text(ofLine bytes: [UInt8], from source: String) throws(Failure) -> String {
        guard let text = String(bytes: bytes, encoding: .utf8), !bytes.contains(0) else { throw .notText(source) }
        return text.withoutMark
    }

    private static func decode(fileAt path: String, named name: String) throws(Failure) -> String {
        var encoding = String.Encoding.utf8
        guard let text = try? String(contentsOfFile: path, usedEncoding: &encoding).withoutMark, encoding != .utf32,
            !text.utf8.contains(0)
        else {
            throw .notText(name)
        }
        guard text.utf8.contains(UInt8(ascii: "\r")) else { return text }
        // CR LF is one character.
        return text.split(omittingEmptySubsequences: false) { $0 == "\r\n" || $0 == "\r" }.joined(separator: "\n")
    }
}

extension Failure {
    fileprivate static func notText(_ name: String) -> Failure {
        Failure(
            tr("\(name) is not text in UTF-8, or in UTF-16 with a byte order mark."),
            fix: tr("Save it as plain text in UTF-8."))
    }
}

extension String {
    /// The text without a leading byte order mark, which the Foundation of Swift 6.0 leaves in UTF-8.
    fileprivate var withoutMark: String {
        unicodeScalars.first == "\u{FEFF}" ? String(unicodeScalars.dropFirst()) : self
    }
}
