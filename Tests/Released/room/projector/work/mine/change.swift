print("on the projector")
