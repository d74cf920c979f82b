#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
//@ entry main
layout(local_size_x = 4) in;
layout(binding = 0) buffer result { ivec4 rows[]; };

void main()
{
    uint i = gl_SubgroupInvocationID;
    int x = ivec4(3, -1, 5, 2)[i];
    uvec4 positive = subgroupBallot(x > 0);
    rows[0][i] = subgroupInclusiveAdd(x);                                       //= 3 2 7 9
    rows[1][i] = subgroupInclusiveMax(x);                                       //= 3 3 5 5
    rows[2][i] = subgroupExclusiveMin(x);                                       //= 0x7fffffff 3 -1 -1
    rows[3][i] = subgroupClusteredMul(x, 2);                                    //= -3 -3 10 10
    rows[4][i] = subgroupQuadSwapDiagonal(x);                                   //= 2 5 -1 3
    rows[5][i] = max(subgroupShuffleUp(x, 1), -9) * int(i > 0);                 //= 0 3 -1 5
    rows[6][i] = int(subgroupElect()) + 2 * int(subgroupAllEqual(x));           //= 1 0 0 0
    rows[7][i] = int(subgroupBallotExclusiveBitCount(positive));                //= 0 1 1 2
    rows[8][i] = int(subgroupBallotFindMSB(positive & gl_SubgroupLeMask));      //= 0 0 2 3
}
