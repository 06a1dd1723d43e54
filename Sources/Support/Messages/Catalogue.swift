/// One language's messages file. The head of Resources/messages.ko.txt describes the format.
struct Catalogue: Sendable {
    /// Keyed by the English itself, so a sentence that is reworded has no stale translation, only none.
    private(set) var translations: [String: String] = [:]
    /// What `--lang` takes beside the codes.
    private(set) var codesByName: [String: String] = [:]
    private(set) var wordsForYes: [String] = []

    init(_ text: String, code: String) {
        var english: String?
        for line in text.split(separator: "\n") {
            let keyword = line.prefix { $0 != " " }
            let rest = String(line.dropFirst(keyword.count + 1))
            let words = rest.split(separator: " ").map(String.init)
            switch keyword {
            case "name": for name in words.dropFirst() { codesByName[name] = words[0] }
            case "yes": wordsForYes += words
            case code[...]: if let english { translations[english] = rest }
            default: break
            }
            english = keyword == "en" ? rest : nil
        }
    }
}
