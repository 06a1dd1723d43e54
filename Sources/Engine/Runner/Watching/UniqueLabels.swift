/// Gives out labels that differ, since a trace knows an operation or a queue by its label alone.
package struct UniqueLabels: Sendable {
    private var taken: Set<String> = []
    /// The highest number that has been added to each name.
    private var numbers: [String: Int] = [:]

    package init() {}

    /// The name itself, or if that is taken, the name with the next free number in place of any that it has.
    mutating func label(for name: String) -> String {
        guard !taken.insert(name).inserted else { return name }
        let mark = name.lastIndex(of: "#").flatMap { Int(name[$0...].dropFirst()) == nil ? nil : $0 }
        let stem = String(name[..<(mark ?? name.endIndex)])
        var label = name
        while taken.contains(label) {
            numbers[stem, default: 1] += 1
            label = "\(stem)#\(numbers[stem, default: 1])"
        }
        taken.insert(label)
        return label
    }
}
