/// Splits a typed line as a shell would: quotes and backslashes keep spaces in a word.
package func splitWords(_ line: String) -> [String] {
    var words: [String] = []
    // Nil between words, which is not the same as the empty word that "" makes.
    var word: String?
    var quote: Character?
    var isEscaped = false
    for character in line {
        switch character {
        case _ where isEscaped:
            word = (word ?? "") + String(character)
            isEscaped = false
        case "\\" where quote != "'": isEscaped = true
        case quote: quote = nil
        case "\"" where quote == nil, "'" where quote == nil:
            quote = character
            word = word ?? ""
        case _ where quote == nil && character.isWhitespace:
            if let word { words.append(word) }
            word = nil
        default: word = (word ?? "") + String(character)
        }
    }
    if let word { words.append(word) }
    return words
}

/// The whole words before the cursor, and the one that is being typed.
package func splitForCompletion(_ line: String) -> (before: [String], typed: String) {
    // A stand-in character keeps the last word, even when it is still empty.
    let words = splitWords(line + "\u{1}")
    return (words.dropLast(), String(words.last?.dropLast() ?? ""))
}
