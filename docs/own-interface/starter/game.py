def main():
    """TODO: deal two hands, and print the category and the cards of each."""


if __name__ == "__main__":
    main()
