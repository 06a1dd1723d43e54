import Embedded

/// A language that oplab can be used in: English, and each one that has a Resources/messages.CODE.txt.
package struct Language: Sendable, Hashable {
    /// The language's code, such as `ko`.
    package let code: String

    package static let english: Language = Language(code: "en")

    /// Every available language, with English first.
    package static let all: [Language] =
        [english]
        + Embedded.paths(in: "Resources").compactMap { name in
            let parts = name.split(separator: ".")
            return parts.count == 3 && parts[0] == "messages" ? Language(code: String(parts[1])) : nil
        }

    /// The language of whoever this thread or task is working for.
    @TaskLocal package static var current: Language = .english

    private static let catalogues: [Language: Catalogue] = Dictionary(
        uniqueKeysWithValues: all.map { language in
            let text = Embedded.text(at: "Resources/" + language.fileName("messages", "txt")) ?? ""
            return (language, Catalogue(text, code: language.code))
        })

    private init(code: String) { self.code = code }

    /// Reads a code or a locale, such as `ko`, `ko-KR` or `ko_KR.UTF-8`.
    package init?(locale: String) {
        guard let code = Self.code(for: locale, among: Self.all.map(\.code)) else { return nil }
        self.init(code: code)
    }

    /// The longest code that the locale begins with: `pt_BR` gets `pt-BR` if there is one, or else `pt`.
    package static func code(for locale: String, among codes: [String]) -> String? {
        func parts(_ tag: String) -> [Substring] { tag.lowercased().split { !$0.isLetter && !$0.isNumber } }
        return codes.filter { parts(locale).starts(with: parts($0)) }.max { $0.count < $1.count }
    }

    /// Reads a code, a locale, or a language's name in any of the languages.
    package init(named name: String) throws(Failure) {
        let code = Self.catalogues.values.lazy.compactMap { $0.codesByName[name.lowercased()] }.first
        guard let language = name.lowercased() == "english" ? .english : Language(locale: code ?? name) else {
            throw Failure(tr("There is no language \"\(name)\"."), examples: Self.all.map(\.code))
        }
        self = language
    }

    /// Whether an answer means yes in any language, since the keyboard's language may not be the screen's.
    package static func isYes(_ answer: String) -> Bool {
        (["y", "yes"] + catalogues.values.flatMap(\.wordsForYes)).contains(answer.trimmed.lowercased())
    }

    /// A file's name in this language, as in `lesson.ko.md`.
    package func fileName(_ stem: String, _ suffix: String) -> String {
        self == .english ? "\(stem).\(suffix)" : "\(stem).\(code).\(suffix)"
    }

    /// Each message's translation, by its English template.
    package var translations: [String: String] { self == .english ? [:] : Self.catalogues[self]?.translations ?? [:] }

    func translation(of template: String) -> String? { translations[template] }
}
