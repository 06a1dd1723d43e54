import Testing

@testable import TestSupport
@testable import Tutorial

struct PlayMoveTests {
    let moves: [(line: String, move: PlayMove)] = [
        ("new a async 1.5", .new("a", .async, seconds: 1.5)), ("after a b", .after("a", dependency: "b")),
        ("add a,b c", .add(["a", "b", "c"])), ("priority a very-low", .priority("a", .veryLow)),
        ("width 2", .width(2)), ("cancel a", .cancel(["a"])), ("suspend", .suspend),
    ]

    func parse(_ line: String) throws -> PlayMove? { try PlayMove(line.split(separator: " ").map(String.init)) }

    @Test func eachMoveIsRead() throws {
        for (line, move) in moves { #expect(try parse(line) == move) }
    }

    @Test func anyLineIsAMoveOrIsRefused() {
        let seeds = rounds(1000)
        var accepted = 0
        for seed in seeds {
            var random = Seeded(state: seed)
            let line = random.mutate(
                moves[Int(seed) % moves.count].line,
                inserting: [" ", "-", "nan", "inf", "1e999", "\"", "한", "99999999999999999999"])
            guard let move = try? parse(line) else { continue }
            accepted += 1
            // The child splits at spaces and trusts what it gets.
            #expect(!move.line.contains("  ") && !move.line.hasSuffix(" "), "seed \(seed)")
            if case .new(let name, _, let seconds) = move {
                #expect(!name.contains("\"") && (0...3600).contains(seconds ?? 0), "seed \(seed)")
            }
        }
        #expect(accepted > seeds.count / 10 && accepted < seeds.count * 9 / 10, "both ways must be tried")
    }
}
