/* The floor under every figure for a whole process. */
int main(void)
{
	return 0;
}
