/// Gives out labels that differ, since a trace knows an operation or a queue by its label alone.
struct UniqueLabels {
    private var taken: Set<String> = []
    /// The highest number that has been added to each name.
    private var numbers: [String: Int] = [:]

    /// The name itself, or if that is taken, the name with the next free number.
    mutating func label(for name: String) -> String {
        var label = name
        while !taken.insert(label).inserted {
            numbers[name, default: 1] += 1
            label = "\(name)#\(numbers[name, default: 1])"
        }
        return label
    }
}
