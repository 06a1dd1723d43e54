import CSystem

extension String {
    /// The columns that the string takes in a terminal: two for Hangul, none for a combining mark.
    package var displayWidth: Int {
        let isASCII = utf8.allSatisfy(Unicode.ASCII.isASCII)
        return isASCII ? utf8.count : reduce(0) { $0 + $1.displayWidth }
    }
}

extension Character {
    /// The columns that the character takes in a terminal, which is two at most however many scalars it joins.
    var displayWidth: Int {
        if isASCII { return 1 }
        let widths = unicodeScalars.map { scalar in
            let width = Int(system_character_width(scalar.value))
            // A scalar that the system cannot print is taken to fill one column.
            return width < 0 ? 1 : width
        }
        return min(widths.reduce(0, +), 2)
    }
}
