from fnn.ui import lesson

lesson.start("Glossary")
lesson.glossary()
