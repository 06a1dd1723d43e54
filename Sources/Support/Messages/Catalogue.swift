/// One language's messages file. The head of Resources/messages.ko.txt describes the format.
struct Catalogue: Sendable {
    /// The translations, keyed by their English, so that a reworded sentence never gets a stale one.
    private(set) var translations: [String: String] = [:]
    /// Language codes, by the names that `--lang` also accepts.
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
