"""iPhones, iPads and their simulators, through an Appium server."""
