import Embedded
import HTTP
import Messages
import Platform

/// The scripts and styles of the served pages.
struct Assets: Sendable {
    private static let codeMirrorFolder = "/usr/share/javascript/codemirror"
    private static let codeMirrorParts = [
        "codemirror.js": [
            "lib/codemirror.js", "mode/swift/swift.js", "addon/edit/matchbrackets.js", "addon/comment/comment.js",
        ],
        "codemirror.css": ["lib/codemirror.css"],
    ]

    private var texts: [String: String] = [:]

    init() throws(Failure) {
        for name in Embedded.paths(in: "Resources/page") { texts[name] = Embedded.text(at: "Resources/page/\(name)") }
        for (name, parts) in Self.codeMirrorParts {
            guard let files = try? parts.map({ try Files.text(at: "\(Self.codeMirrorFolder)/\($0)") }) else {
                throw Failure(
                    tr("The page's editor is CodeMirror, which is not in \(Self.codeMirrorFolder)."),
                    fix: tr("Install the Debian package \("libjs-codemirror")."))
            }
            texts[name] = files.joined(separator: "\n")
        }
    }

    func response(for name: String) throws(Refusal) -> HTTPResponse {
        guard let text = texts[name] else { throw .noSuchThing }
        return HTTPResponse(type: name.hasSuffix(".css") ? "text/css" : "text/javascript", text: text)
    }
}
