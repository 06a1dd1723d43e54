import Foundation

let doubling = Doubling()
doubling.input = Int.random(in: 1...1000)
OperationQueue().addOperations([doubling], waitUntilFinished: true)
print(doubling.result == doubling.input * 2 ? "doubled correctly" : "not doubled")
