/// Slows guesses at a room's code, from each address and from all of them together.
struct GuessLimit: Sendable {
    private var ofEveryone = TokenBucket(ServerLimits.wrongCodes)
    private var ofEachAddress = AddressBuckets(ServerLimits.wrongCodesFromOneAddress)

    /// Throws unless a guess is right. Once guesses are used up the right code is refused too, or guessing would be no
    /// slower.
    mutating func admit(isRight: Bool, from address: String, at time: Double) throws(Refusal) {
        guard ofEveryone.hasToken(at: time), ofEachAddress.hasToken(for: address, at: time) else {
            throw .tooManyGuesses
        }
        guard !isRight else { return }
        ofEveryone.take(at: time)
        ofEachAddress.take(for: address, at: time)
        throw .wrongCode
    }
}
